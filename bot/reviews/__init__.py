"""Diners' own reviews, and their corrections of how the models read others'."""
