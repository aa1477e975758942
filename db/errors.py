"""The error that an operator can act on."""


class DataError(Exception):
    """A file, database or index is missing or unusable. The message names the cause."""
