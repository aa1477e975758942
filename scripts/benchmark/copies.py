"""Write a larger corpus, as copies of one that is in Yelp's JSON-lines form."""

import argparse
from pathlib import Path
from typing import Any

import orjson

from scripts.arguments import up_to

MARKS = ("", "Bravo", "Delta", "Echo", "Foxtrot", "Kilo", "Lima", "Oscar", "Quebec", "Romeo")
IDENTITY = ("business_id", "review_id", "user_id", "name")
DEGREES_APART = 4


def copied(record: dict[str, Any], number: int, is_apart: bool) -> dict[str, Any]:
    """With ids and a name of its own, and if `is_apart`, cities of its own farther east."""
    named = IDENTITY + (("city", "state") if is_apart else ())
    changes = {key: f"{record[key]} {MARKS[number]}".rstrip() for key in named if record.get(key)}
    if is_apart and record.get("longitude"):
        changes["longitude"] = record["longitude"] + DEGREES_APART * number
    return record | changes


def write_copies(source: Path, target: Path, count: int, is_apart: bool) -> None:
    target.mkdir()
    for name in ("business.json", "review.json"):
        with (target / name).open("wb") as written:
            for number in range(count):
                with (source / name).open("rb") as lines:
                    records = (copied(orjson.loads(line), number, is_apart) for line in lines)
                    written.writelines(orjson.dumps(record) + b"\n" for record in records)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a folder with business.json and review.json")
    parser.add_argument("target", type=Path, help="a new folder")
    parser.add_argument("count", type=up_to(len(MARKS)))
    parser.add_argument("--one-region", action="store_true", help="keep them in the same cities")
    args = parser.parse_args()
    write_copies(args.source, args.target, args.count, not args.one_region)


if __name__ == "__main__":
    main()
