"""SQL tables and queries, and the readers of import files."""
