"""Scores against human segmentations, as the Berkeley benchmark defines them."""
