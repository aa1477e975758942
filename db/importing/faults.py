"""Why a row, or a whole file, is not taken. Each message is the reason."""


class SkipError(Exception):
    """The row is left out on purpose."""


class RowError(Exception):
    """The row cannot be read."""


class FileError(Exception):
    """The rest of the file cannot be read."""
