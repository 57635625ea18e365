"""From labels and scores to something to look at."""
