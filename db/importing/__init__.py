"""Read the files that operators have into the catalogue."""
