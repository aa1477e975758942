"""Make a build's folders, get them onto the disk, and remove those that are not in use."""

import os
import secrets
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from db.errors import DataError
from index.home import Corpus
from index.manifest import Manifest


def new_folder(corpus: Corpus, kind: str) -> Path:
    folder = corpus.folder / f"{kind}-{corpus.scores.mark()}-{secrets.token_hex(4)}"
    folder.mkdir()
    return folder


def flush(folders: Iterable[Path]) -> None:
    """So that a power cut cannot leave SQL pointing at files that never reached the disk."""
    for folder in folders:
        for path in filter(Path.is_file, folder.rglob("*")):
            with path.open("ab") as file:
                os.fsync(file.fileno())


def remove_unpublished(corpus: Corpus) -> None:
    in_use = set(corpus.scores.folders())
    for name in list(in_use):
        with suppress(DataError):
            in_use |= Manifest.load(corpus.folder / name).folders
    for folder in corpus.folder.glob(f"*-{corpus.scores.mark()}-*"):
        if folder.name not in in_use:
            shutil.rmtree(folder, ignore_errors=True)
