"""Cut a file into records: JSON lines, a JSON array, or the rows of a table."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any, TextIO

import ijson
import orjson

from db.catalogue import Row
from db.importing.faults import FileError, RowError

JSON_SUFFIXES, TABLE_SUFFIXES = (".json", ".jsonl", ".ndjson"), (".csv", ".tsv")
# Yelp's longest lines, which list a busy airport's check-ins, have a few million characters.
LONGEST_LINE, DEEPEST_NESTING = 16_000_000, 20
SEPARATORS = ",;\t|"
ROWS_BEFORE_A_HEADER = 20
NOT_AN_OBJECT = "not one JSON object on one line"
WRONG_ENCODING = "not UTF-8 text; save it so, or import it alone with its --encoding"
_TOO_LONG = f"longer than {LONGEST_LINE:,} characters"
_TOO_DEEP = f"nested more than {DEEPEST_NESTING} deep"
_UNCLOSED = "a quotation mark is stray or unclosed, so the next rows cannot be told apart"
_BLOCK = 2**16

# Where a record is, as "line 7", and the record or what is wrong with it.
Records = Iterator[tuple[str, Row | RowError]]


def json_records(text: TextIO) -> Records:
    start = text.read(_BLOCK)
    if start.lstrip().startswith("["):
        yield from _array_items(start, text)
        return
    if re.match(r"\s*\{[ \t\r]*\n", start):
        raise FileError("its objects span several lines; write one a line, or an array of them")
    lines = _lines(io.StringIO(start + text.readline(LONGEST_LINE), newline=""), text)
    for number, line in enumerate(lines, 1):
        if not line.isspace():
            try:
                yield f"line {number}", _checked(orjson.loads(line))
            except orjson.JSONDecodeError as error:
                is_nan = line[error.pos :].startswith("NaN")
                reason = "NaN is not JSON; write null" if is_nan else NOT_AN_OBJECT
                reason = _TOO_DEEP if "depth" in error.msg else reason
                yield f"line {number}", RowError(reason if _is_text(line) else WRONG_ENCODING)


def table_records(text: TextIO, is_a_header: Callable[[tuple[str, ...]], bool]) -> Records:
    csv.field_size_limit(LONGEST_LINE)
    lines = _lines(text)
    first = list(islice(lines, ROWS_BEFORE_A_HEADER))
    if not "".join(first).strip():
        return
    above, separator, header = _header(first, is_a_header)
    rows = csv.reader(
        chain(first[above:], lines), delimiter=separator, skipinitialspace=True, strict=True
    )
    while True:
        read = rows.line_num
        where = f"line {above + read + 1}"
        try:
            cells = next(rows)
        except StopIteration:
            return
        except csv.Error:
            if rows.line_num > read + 1:
                raise FileError(f"{where}: {_UNCLOSED}") from None
            yield where, RowError("a quotation mark is stray or unclosed")
            continue
        whole = "".join(cells)
        if not whole.strip() or _names(cells) == header:
            continue
        if rows.line_num > read + 1 and _holds_a_row(cells, separator, len(header)):
            raise FileError(f"{where}: {_UNCLOSED}")
        if not _is_text(whole):
            yield where, RowError(WRONG_ENCODING)
        elif len(cells) < len(header) or any(cells[len(header) :]):
            yield where, RowError("it has more cells than the header, or fewer")
        else:
            yield where, dict(zip(header, cells, strict=False))


def _header(
    lines: list[str], is_a_header: Callable[[tuple[str, ...]], bool]
) -> tuple[int, str, tuple[str, ...]]:
    """The first line that names the columns of places or reviews, under any separator."""
    for number, line in enumerate(lines, 1):
        if not _is_text(line):
            raise FileError(f"line {number} is {WRONG_ENCODING}")
        splits = [
            (s, _names(next(csv.reader([line], delimiter=s, skipinitialspace=True), [])))
            for s in SEPARATORS
        ]
        separator, names = max(splits, key=lambda split: len(split[1]))
        if is_a_header(names):
            if twice := [name for name in names if name and names.count(name) > 1]:
                raise FileError(f"two columns are called {twice[0]!r}")
            return number, separator, names
    top = next(line for line in lines if line.strip()).strip()[:80]
    raise FileError(
        f"no header of places or reviews, from {top!r} on; name the columns with --column"
    )


def _holds_a_row(cells: list[str], separator: str, width: int) -> bool:
    """A later line of some cell starts as rows do, and has as many cells: it was swallowed."""
    for line in (line for cell in cells for line in cell.splitlines()[1:]):
        parts = line.split(separator)
        is_coded = any(char.isdigit() for char in parts[0]) and " " not in "".join(parts[:2])
        if is_coded and len(parts) >= width > 2:
            return True
    return False


def _names(cells: list[str]) -> tuple[str, ...]:
    names = [cell.strip() for cell in cells]
    while names and not names[-1]:
        names.pop()
    return tuple(names)


def _lines(*parts: TextIO) -> Iterator[str]:
    number = 0
    for part in parts:
        while line := part.readline(LONGEST_LINE + 1):
            number += 1
            if len(line) > LONGEST_LINE:
                raise FileError(f"line {number} is {_TOO_LONG}")
            yield line


def _array_items(start: str, text: TextIO) -> Records:
    items = ijson.sendable_list()
    parser = ijson.items_coro(items, "item", use_float=True)
    number = since_an_item = 0
    try:
        for block in chain([start], iter(lambda: text.read(_BLOCK), "")):
            # The parser's cost grows with the square of the depth, so it must not be let in.
            if "[" * 10 * DEEPEST_NESTING in block.replace("{", "["):
                raise FileError(f"item {number + 1} is {_TOO_DEEP}")
            parser.send(block.encode())
            since_an_item = 0 if items else since_an_item + len(block)
            if since_an_item > LONGEST_LINE:
                raise FileError(f"item {number + 1} is {_TOO_LONG}")
            for item in items:
                number += 1
                yield f"item {number}", _checked(item)
            items.clear()
        parser.close()
    except UnicodeEncodeError:
        raise FileError(f"after item {number}, it is {WRONG_ENCODING}") from None
    except ijson.JSONError as error:
        reason = str(error).partition("\n")[0]
        raise FileError(
            f"the array breaks off after item {number + len(items)}: {reason}"
        ) from None


def _checked(value: Any) -> Row | RowError:
    if not isinstance(value, dict):
        return RowError(NOT_AN_OBJECT)
    level: list[Any] = [value]
    for _ in range(DEEPEST_NESTING):
        inner = (item.values() if type(item) is dict else item for item in level)
        if not (level := [item for item in chain(*inner) if type(item) in (dict, list)]):
            return value
    return RowError(_TOO_DEEP)


def _is_text(text: str) -> bool:
    """Bytes that could not be decoded arrive as surrogates, and UTF-16 as a run of NULs."""
    return text.count("\0") < 2 + len(text) // 4 and (text.isascii() or _encodes(text))


def _encodes(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True
