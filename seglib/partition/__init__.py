"""From graphs to labels."""
