"""Why a row, or a whole file, is not taken. Each message is the reason."""


class SkipError(Exception):
    """The row is left out on purpose."""


class RowError(Exception):
    """The row cannot be read."""


class FieldError(RowError):
    """One field cannot be read. Unless the row needs it, the row is taken without it."""

    def __init__(self, field: str, expected: str) -> None:
        super().__init__(f"{field} is not {expected}")
        self.field = field


class FileError(Exception):
    """The rest of the file cannot be read."""
