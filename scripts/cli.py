"""Run the `goodfork` command. Each subcommand imports what it needs, to start quickly."""

import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper

from db.errors import DataError
from scripts.arguments import parser
from scripts.settings import setting

INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    args = parser().parse_args(arguments)
    if "run" not in args:
        args = parser().parse_args(["telegram" if setting("TELEGRAM_BOT_TOKEN") else "chat"])
    if "question" in args:
        # Bytes that are not UTF-8 arrive as surrogates, which nothing could store or print.
        args.question = [word.encode(errors="replace").decode() for word in args.question]
    try:
        module, function = args.run.split(".")
        getattr(import_module(f"scripts.commands.{module}"), function)(args)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        sys.exit(1)
    except (DataError, OSError) as error:
        sys.exit(f"goodfork: {error}")


if __name__ == "__main__":
    main()
