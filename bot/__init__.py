"""One conversation, and the thin adapters around it."""
