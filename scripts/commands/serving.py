"""The commands that serve Telegram and the web."""

import re
from argparse import Namespace

from bot.startup import conversation_in
from db.errors import DataError
from scripts.settings import open_home, setting


def telegram(args: Namespace) -> None:
    from bot.telegram.application import Service, serve

    token = setting("TELEGRAM_BOT_TOKEN")
    if not token:
        raise DataError("Set TELEGRAM_BOT_TOKEN, in the environment or in .env.")
    ids = re.findall(r"[^\s,]+", " ".join(args.allow) or setting("GOODFORK_ALLOW"))
    try:
        allowed = None if args.public or not ids else set(map(int, ids))
    except ValueError:
        raise DataError("The allow-list must hold numeric ids of users or chats.") from None
    home, support_chat = open_home(), _support_chat()
    conversation = conversation_in(home)
    if not (allowed or args.public or conversation.guides.corpus.fictional):
        raise DataError(
            "Many sources, Yelp among them, forbid showing reviews in public. "
            "Run `goodfork telegram --allow ID...` (with --allow 0, the bot tells you your id), "
            "or --public if your data permits it."
        )
    service = Service(
        token=token,
        api_url=setting("GOODFORK_TELEGRAM_URL"),
        allowed=allowed,
        webhook_url=args.webhook or setting("GOODFORK_WEBHOOK_URL"),
        webhook_secret=setting("GOODFORK_WEBHOOK_SECRET"),
        host=args.host,
        port=args.port,
        send_limits=not args.no_send_limits,
        support_chat=support_chat,
        name_file=home.bot_name_file,
    )
    serve(conversation, service)


def web(args: Namespace) -> None:
    from bot.web.application import serve
    from bot.web.site import Site

    home = open_home()
    conversation = conversation_in(home)
    file = home.bot_name_file
    conversation.support_chat = _support_chat()
    site = Site(conversation, lambda: file.read_text("utf-8").strip() if file.exists() else "")
    serve(site, args.host, args.port, setting("GOODFORK_WEB_TOKEN"), args.public)


def _support_chat() -> int | None:
    if not re.fullmatch(r"(?:-?[0-9]{1,18})?", chat_id := setting("GOODFORK_SUPPORT_CHAT")):
        raise DataError("GOODFORK_SUPPORT_CHAT must be the numeric id of a chat.")
    return int(chat_id) if chat_id else None
