"""The web adapter: pages and an HTTP API, with no ranking or wording of their own."""
