"""From an array of any type to grey levels, colour and contour energy."""
