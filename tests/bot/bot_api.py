"""A strict Bot API server on loopback. It refuses what Telegram would refuse."""

import email
import email.policy
import itertools
import json
import queue
import re
import threading
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl
from xml.etree import ElementTree

TOKEN = "123456:loopback-Token_only"
BOT = {"id": 123456, "is_bot": True, "first_name": "goodfork", "username": "goodfork_bot"}
PATIENCE_SECONDS = 60
TAGS = {"b", "i", "u", "s", "a", "code", "pre", "blockquote"}
_SENDING = {"message_thread_id", "reply_markup", "reply_parameters"}
# Each method's required fields, and its optional ones that the bot may use.
METHODS = {
    "getMe": (set(), set()),
    "getUpdates": (set(), {"offset", "limit", "timeout", "allowed_updates"}),
    "deleteWebhook": (set(), {"drop_pending_updates"}),
    "setWebhook": ({"url"}, {"secret_token", "allowed_updates"}),
    "setMyCommands": ({"commands"}, set()),
    "sendMessage": ({"chat_id", "text"}, {"parse_mode", "link_preview_options", *_SENDING}),
    "sendPhoto": ({"chat_id", "photo"}, {"caption", "parse_mode", *_SENDING}),
    # The client adds parse_mode to a venue and a poll, where Telegram ignores it.
    "sendVenue": (
        {"chat_id", "latitude", "longitude", "title", "address"},
        {"parse_mode", *_SENDING},
    ),
    "sendDocument": ({"chat_id", "document"}, {"parse_mode", *_SENDING}),
    "sendPoll": (
        {"chat_id", "question", "options"},
        {"parse_mode", "question_parse_mode", "explanation_parse_mode", *_SENDING},
    ),
    "editMessageText": (
        set(),
        {"chat_id", "message_id", "text", "parse_mode", "link_preview_options", "reply_markup"},
    ),
    "answerCallbackQuery": ({"callback_query_id"}, {"text", "show_alert"}),
    "answerInlineQuery": ({"inline_query_id", "results"}, {"cache_time", "is_personal", "button"}),
}
_STRUCTURED = {
    "commands",
    "options",
    "reply_markup",
    "results",
    "button",
    "allowed_updates",
    "offset",
    "timeout",
    "chat_id",
    "message_id",
    "is_personal",
}


class RefusalError(Exception):
    def __init__(self, code, description, **parameters):
        self.body = {"ok": False, "error_code": code, "description": description}
        self.body |= {"parameters": parameters} if parameters else {}


def require(condition, description):
    if not condition:
        raise RefusalError(400, f"Bad Request: {description}")


def visible(html, most):
    """The text that a reader would see."""
    try:
        root = ElementTree.fromstring(f"<message>{html}</message>")
    except ElementTree.ParseError:
        raise RefusalError(400, "Bad Request: can't parse entities") from None
    tags = [element.tag for element in root.iter()][1:]
    require(set(tags) <= TAGS and len(tags) <= 100, "unsupported tags, or too many")
    text = "".join(root.itertext())
    require(text.strip(), "message text is empty")
    require(len(text.encode("utf-16-le")) // 2 <= most, "message is too long")
    return text


class _Server(ThreadingHTTPServer):
    # With the default of 5, a burst of replies meets dropped connections.
    request_queue_size = 256

    def handle_error(self, *_):
        """Bots hang up whenever they stop."""


class BotApi:
    def __init__(self):
        self.calls = queue.Queue()
        self.refused = []
        self.commands = []
        self.webhook = None
        self.confirmed = 0
        self.polling = threading.Event()
        self._offset = None
        self._updates, self._arrival = [], threading.Condition()
        self._failures = defaultdict(list)
        self._messages, self._stalls = {}, {}
        self._ids = itertools.count(1)
        self._server = _Server(("127.0.0.1", 0), self._handler())
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}/bot"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def fail_once(self, method, code, description, **parameters):
        self._failures[method].append(RefusalError(code, description, **parameters))

    def stall_once(self, method, seconds):
        """The call goes through, but its answer comes late."""
        self._stalls[method] = seconds

    def push(self, **content):
        with self._arrival:
            update = {"update_id": next(self._ids), **content}
            self._updates.append(update)
            self._arrival.notify_all()
        return update

    def message(self, user=7, chat=None, **content):
        sender = {"id": user, "is_bot": False, "first_name": "Annabel", "username": "annie"}
        where = {"id": chat or user, "type": "supergroup" if chat else "private"}
        return {"message_id": next(self._ids), "date": 1, "from": sender, "chat": where, **content}

    def say(self, text, **who):
        return self.push(message=self.message(text=text, **who))

    def tap(self, sent, label, user=7):
        rows = sent["reply_markup"]["inline_keyboard"]
        data = next(b["callback_data"] for row in rows for b in row if label in b["text"])
        query = {
            "id": str(next(self._ids)),
            "chat_instance": "1",
            "data": data,
            "message": sent["message"],
        }
        self.push(callback_query=query | {"from": self.message(user)["from"]})

    @property
    def is_idle(self):
        """Every update is confirmed, and the bot has gone back to polling without an offset."""
        with self._arrival:
            return not self._updates and self._offset is None

    def expect(self, method):
        """The bot's next call, which must be to this method."""
        called, fields = self.calls.get(timeout=PATIENCE_SECONDS)
        assert called == method, (called, fields)
        return fields

    def _answer(self, token, method, fields):
        if token != TOKEN:
            raise RefusalError(401, "Unauthorized")
        if self._failures[method]:
            raise self._failures[method].pop(0)
        try:
            result = self._checked(method, fields)
        except RefusalError as refusal:
            self.refused.append(refusal.body["description"])
            raise
        if method.startswith(("send", "edit", "answer")):
            self.calls.put((method, fields | {"message": result}))
        time.sleep(self._stalls.pop(method, 0))
        return result

    def _checked(self, method, fields):
        required, optional = METHODS[method]
        require(required <= fields.keys() <= required | optional, f"wrong fields {set(fields)}")
        for row in fields.get("reply_markup", {}).get("inline_keyboard", []):
            require(
                all(1 <= len(b["callback_data"].encode()) <= 64 for b in row), "BUTTON_DATA_INVALID"
            )
        match method:
            case "getMe":
                return BOT
            case "getUpdates":
                return self._poll(fields)
            case "setWebhook":
                require(fields["url"].startswith("https://"), "bad webhook: an HTTPS URL is needed")
                require(re.fullmatch(r"[\w-]{1,256}", fields["secret_token"]), "bad secret token")
                self.webhook = fields
            case "setMyCommands":
                self.commands = [command["command"] for command in fields["commands"]]
                require(
                    all(re.fullmatch("[a-z0-9_]{1,32}", c) for c in self.commands),
                    "BOT_COMMAND_INVALID",
                )
            case "answerCallbackQuery":
                require(len(fields.get("text", "")) <= 200, "MESSAGE_TOO_LONG")
                require(fields.get("text") != "[]", "the diner would see brackets")
            case "answerInlineQuery":
                results = fields["results"]
                require(
                    len({result["id"] for result in results}) == len(results) <= 50,
                    "RESULTS_INVALID",
                )
                for result in results:
                    result["visible"] = visible(
                        result["input_message_content"]["message_text"], 4096
                    )
            case "sendPoll":
                options = fields["options"]
                require(1 <= len(options) <= 12, "poll must have 1 to 12 options")
                fields["choices"] = [
                    visible(o["text"], 100) if o.get("text_parse_mode") else o["text"]
                    for o in options
                ]
                require(all(len(choice) <= 100 for choice in fields["choices"]), "option too long")
                return self._store(fields)
            case "sendMessage" | "editMessageText" | "sendPhoto" | "sendVenue" | "sendDocument":
                return self._store(fields)
        return True

    def _store(self, fields):
        for name, most in (("text", 4096), ("caption", 1024)):
            if name in fields:
                require(fields.get("parse_mode") == "HTML", "markup would show")
                fields["visible"] = visible(fields[name], most)
        number = fields.get("message_id") or next(self._ids)
        content = fields.get("text"), fields.get("reply_markup")
        require(self._messages.get(number) != content, "message is not modified")
        self._messages[number] = content
        chat = {
            "id": fields["chat_id"],
            "type": "private" if fields["chat_id"] > 0 else "supergroup",
        }
        return {"message_id": number, "date": 1, "chat": chat, "from": BOT}

    def _poll(self, fields):
        self.polling.set()
        with self._arrival:
            self._offset = fields.get("offset")
            self.confirmed = max(self.confirmed, fields.get("offset", 1) - 1)
            self._updates = [u for u in self._updates if u["update_id"] >= fields.get("offset", 0)]
            self._arrival.wait_for(lambda: self._updates, min(fields.get("timeout", 0), 0.2))
            return list(self._updates)

    def _handler(self):
        api = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                token, method = self.path.removeprefix("/bot").split("/")
                try:
                    body = {"ok": True, "result": api._answer(token, method, self.fields())}
                except RefusalError as refusal:
                    body = refusal.body
                self.send_response(body.get("error_code", 200))
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

            def fields(self):
                length = int(self.headers.get("Content-Length", 0))
                body = self.rfile.read(length)
                if len(body) < length:
                    # A bot that is killed or cancelled mid-request has made no call.
                    raise ConnectionAbortedError
                kind = self.headers.get("Content-Type", "")
                if kind.startswith("multipart"):
                    form = email.message_from_bytes(
                        f"Content-Type: {kind}\n\n".encode() + body, policy=email.policy.HTTP
                    )
                    parts = {
                        part.get_param("name", header="content-disposition"): part.get_payload(
                            decode=True
                        )
                        for part in form.iter_parts()
                    }
                    pairs = [
                        (n, v if n in ("photo", "document") else v.decode())
                        for n, v in parts.items()
                    ]
                else:
                    pairs = parse_qsl(body.decode())
                return {n: json.loads(v) if n in _STRUCTURED else v for n, v in pairs}

            def log_message(self, *_):
                pass

        return Handler
