"""Let others read a list, by a link that its owner can revoke."""

import secrets

from bot.personal.listing import listing
from bot.personal.naming import own_list
from bot.reply import Button, Line, Reply, Verb
from bot.turn import Turn
from bot.wording.phrases import counted

PAYLOAD = "list_"


def share(turn: Turn, list_id: str) -> Reply:
    chosen = own_list(turn, list_id)
    chosen.share_token = chosen.share_token or f"s{secrets.token_hex(16)}"
    turn.private.put(chosen)
    texts = [
        f"Anyone with this link can read “{chosen.name}”: its name and its places, but not your "
        "notes or who you are.",
        f"{turn.link_base}{PAYLOAD}{chosen.share_token}",
    ]
    return Reply(list(map(Line, texts)), [[Button.to("Stop sharing", Verb.UNSHARE, list_id)]])


def revoke(turn: Turn, list_id: str) -> Reply:
    chosen = own_list(turn, list_id)
    chosen.share_token = None
    turn.private.put(chosen)
    return Reply.saying(f"“{chosen.name}” is private, and its old link no longer works.")


def view(turn: Turn, token: str, offset: int = 0) -> Reply:
    shared = turn.store.shared_list(token)
    if shared is None:
        return Reply.saying("That list is not shared, or no longer is.", brief=True)
    name, places = shared
    places.sort(key=lambda place: -place.saved_at)
    title = f"A shared list, “{name}”: {counted(len(places), 'place')}"
    return listing(turn, title, places, offset, (Verb.SHARED, token), (Verb.DETAILS, Verb.SAVE))
