"""The error that an operator can act on."""


class DataError(Exception):
    """A file, database or index is missing or unusable. The message names the cause."""


class UnknownError(DataError):
    """What was asked for by name is not in the corpus."""
