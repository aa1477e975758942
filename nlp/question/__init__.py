"""Turn what a diner types into a request. `parser.parse` is the way in."""
