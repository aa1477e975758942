"""Pure functions from results to the lines of a reply."""
