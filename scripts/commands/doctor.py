"""Check each thing that the bot needs, and say what is wrong with it."""

import asyncio
from argparse import Namespace
from collections.abc import Iterator
from functools import cache

from bot.startup import corpus_to_serve
from bot.telegram.application import Service
from db.catalogue import Place
from db.errors import DataError
from db.inbox import Inbox
from index.guide import Guide, Guides
from index.manifest import damaged
from nlp.analysis import analyse
from scripts.settings import open_home, setting

SAMPLE = "Their vegan menu is wonderful."


def doctor(_args: Namespace) -> None:
    failed = []
    for name, is_well, finding in checks():
        print(f"{'ok  ' if is_well else 'FAIL'} {name}: {finding}", flush=True)
        failed += [] if is_well else [name]
    if failed:
        raise DataError(f"These checks failed: {', '.join(failed)}.")


def checks() -> Iterator[tuple[str, bool, str]]:
    """Each check's name, whether it passed, and what it found."""
    home = cache(open_home)
    guide = cache(lambda: Guides(corpus_to_serve(home())).current())

    def database() -> str:
        home().diners.database.check()
        places = home().imported.catalogue.count(Place)
        waiting = Inbox(home().diners.database).count()
        return f"places {places:,}; updates waiting {waiting:,}"

    for name, check in (
        ("token", _token),
        ("database", database),
        ("model", lambda: _model(guide())),
        ("index", lambda: _index(guide())),
    ):
        try:
            yield name, True, check()
        except (DataError, OSError) as error:
            yield name, False, str(error)


def _token() -> str:
    if not (token := setting("TELEGRAM_BOT_TOKEN")):
        raise DataError("TELEGRAM_BOT_TOKEN is not set, so the bot can run only in the terminal.")
    service = Service(token, setting("GOODFORK_TELEGRAM_URL"))

    async def name() -> str:
        async with service.bot() as bot:
            return bot.name

    with service.explaining_errors():
        return f"Telegram knows it as {asyncio.run(name())}"


def _model(guide: Guide) -> str:
    try:
        stance = analyse(SAMPLE, None)["diets"]["vegan"]["stance"]
    except Exception as error:  # ONNX Runtime raises nothing narrower.
        raise DataError("The shipped models cannot be loaded. Install goodfork again.") from error
    if stance != "good" or not guide.is_about_dining(SAMPLE):
        raise DataError("A model misread a plain sentence. Install goodfork again, and build.")
    return f"{guide.manifest.models.encoder} and the diet model read a sample rightly"


def _index(guide: Guide) -> str:
    corpus, manifest = guide.corpus, guide.manifest
    for name in manifest.folders:
        if not manifest.is_intact(corpus.folder / name):
            raise damaged(corpus.folder / name)
    for number in manifest.regions:
        guide.open_region(number)
    which = "the demo" if corpus.fictional else f"generation {guide.generation}"
    return f"{which}; regions {len(manifest.regions):,}; reviews {manifest.reviews:,}"
