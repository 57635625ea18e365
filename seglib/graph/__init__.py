"""Weighted graphs over pixels and over regions."""
