"""Reproduce the weights that ship. Each module runs with `python -m`."""
