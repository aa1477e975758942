"""What a quote can be said to say of a diet or a sub-topic."""

from enum import StrEnum, auto


class Verdict(StrEnum):
    GOOD = auto()
    BAD = auto()
    # On a diet, BAD means bad but harmless.
    HARM = auto()
    NONE = auto()
    # The answer "no" to "does this speak badly of it?".
    NOT_BAD = auto()
