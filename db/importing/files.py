"""Walk files, folders and archives, without unpacking anything to disk."""

import bz2
import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from db.errors import DataError
from db.importing.faults import FileError

DEEPEST_ARCHIVE = 3
TARS = (".tar", ".tgz")
DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
# zipfile raises RuntimeError for a password, or for a compression that it lacks.
UNREADABLE = (
    *(FileError, OSError, EOFError, RuntimeError),
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
)
_HOLDS_PLACES = ("business", "restaurant", "place")


@dataclass(frozen=True, slots=True)
class Member:
    """A file, or one inside an archive. It can be read once, until the next is asked for."""

    name: str
    suffix: str
    stream: IO[bytes]


def files_in(paths: Sequence[Path]) -> list[Path]:
    """Likely files of places come first, which saves reading everything a second time."""
    found: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise DataError(f"No such file or folder: {path}")
        below = (
            f for f in sorted(path.rglob("*")) if not _is_litter(f.relative_to(path).as_posix())
        )
        for file in filter(Path.is_file, below) if path.is_dir() else [path]:
            found.setdefault(file.resolve(), file)
    return sorted(found.values(), key=lambda file: _reading_order(file.name))


def members_of(name: str, stream: IO[bytes], depth: int = 0) -> Iterator[Member]:
    path = PurePosixPath(name)
    suffix = path.suffix.lower()
    if suffix not in (".zip", *TARS, *DECOMPRESSORS):
        yield Member(name, suffix, stream)
    elif depth == DEEPEST_ARCHIVE:
        raise FileError(f"archives are nested more than {DEEPEST_ARCHIVE} deep")
    elif suffix == ".zip":
        with zipfile.ZipFile(stream) as archive:
            for inner in sorted(archive.namelist(), key=_reading_order):
                if not inner.endswith("/") and not _is_litter(inner):
                    with archive.open(inner) as content:
                        yield from members_of(f"{name}/{inner}", content, depth + 1)
    elif suffix in TARS:
        # This mode takes a tar that is compressed despite its name. Members are read as they come.
        with tarfile.open(fileobj=stream, mode="r:*") as tar:
            for entry in tar:
                if (
                    entry.isfile()
                    and not _is_litter(entry.name)
                    and (body := tar.extractfile(entry))
                ):
                    yield from members_of(f"{name}/{entry.name}", body, depth + 1)
    else:
        with DECOMPRESSORS[suffix](stream) as content:
            yield from members_of(name[: -len(suffix)], content, depth + 1)


def _is_litter(name: str) -> bool:
    """What macOS, editors and office programs leave beside real files."""
    parts = PurePosixPath(name).parts
    return any(part == "__MACOSX" or part.startswith((".", "~$")) for part in parts if part != "..")


def _reading_order(name: str) -> bool:
    name = PurePosixPath(name).name.lower()
    return "review" in name or not any(word in name for word in _HOLDS_PLACES)
