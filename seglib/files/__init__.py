"""Reading and writing. Nothing in the algorithms imports this."""
