"""From an array of any type to grey levels, and the cues measured on them."""
