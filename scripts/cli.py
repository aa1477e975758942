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
    for stream, encoding in ((sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8")):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="replace")
    args = parser().parse_args(arguments)
    if "run" not in args:
        args = parser().parse_args(["telegram" if setting("TELEGRAM_BOT_TOKEN") else "chat"])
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
