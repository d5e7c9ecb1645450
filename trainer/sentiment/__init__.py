"""The two sentiment papers as tools, and our own method beside them."""
