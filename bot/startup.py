"""Choose what to serve: the imported data, or else the demo, which is built on first use."""

import gc
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock
from threadpoolctl import threadpool_limits

from bot.conversation import Conversation
from db.catalogue import Place, fingerprint
from db.database import Database
from db.importing.importer import import_paths
from db.importing.options import ImportOptions
from index.guide import Guides
from index.home import Corpus, Home
from index.manifest import FORMAT

DEMO_DATA = Path(__file__).with_name("demo")
ALLOCATIONS_BETWEEN_COLLECTIONS = 10_000


def corpus_to_serve(home: Home) -> Corpus:
    return home.imported if home.imported.catalogue.count(Place) else demo_corpus(home)


def demo_corpus(home: Home) -> Corpus:
    """In a database and a folder of its own, so that it never mixes with imported data."""
    texts = (file.read_text("utf-8") for file in sorted(DEMO_DATA.glob("*.json")))
    folder = home.folder / f"demo-{fingerprint(version('goodfork'), FORMAT, *texts):x}"
    with FileLock(home.folder / "demo.lock"):
        for outdated in set(home.folder.glob("demo-*")) - {folder}:
            shutil.rmtree(outdated)
        folder.mkdir(exist_ok=True)
        corpus = Corpus(Database.in_file(folder / "demo.db"), folder, fictional=True)
        if corpus.scores.current() is None:
            # The build's libraries take seconds to import.
            from index.build import build

            print("Nothing is imported, so building the demo. This happens once.", file=sys.stderr)
            import_paths(corpus.catalogue, [DEMO_DATA], ImportOptions(source="demo"), quiet=True)
            build(corpus)
    return corpus


def conversation_in(home: Home) -> Conversation:
    guides = Guides(corpus_to_serve(home))
    # A missing build should stop the command, not its first answer.
    guides.current()
    # An answer's arrays are too small to share out, and idle BLAS threads spin on a core.
    threadpool_limits(1, "blas")
    # A region is 200,000 lasting objects, which the collector would keep walking through.
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    return Conversation(guides, home.diners)
