"""Measurements of speed and quality, on whatever the home holds."""
