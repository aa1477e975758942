"""The build, the indexes it writes, and the search over them."""
