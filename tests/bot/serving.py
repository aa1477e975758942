"""Run the real service against the loopback Bot API, in a thread or as a process."""

import asyncio
import os
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from bot.telegram.application import Service, run
from tests.bot.bot_api import PATIENCE_SECONDS, TOKEN

SUSHI = "gluten-free friendly sushi in Phoenix"


@contextmanager
def running(conversation, api, **settings):
    """Gives the future of the service's end."""
    done = threading.Event()

    async def serve():
        stop = asyncio.Event()
        service = asyncio.create_task(run(conversation, Service(TOKEN, api.url, **settings), stop))
        while not (done.is_set() or service.done()):
            await asyncio.sleep(0.02)
        stop.set()
        await service

    with ThreadPoolExecutor(1) as thread:
        try:
            yield thread.submit(asyncio.run, serve())
        finally:
            done.set()


def command(api, token=TOKEN, *arguments):
    env = os.environ | {"TELEGRAM_BOT_TOKEN": token, "GOODFORK_TELEGRAM_URL": api.url}
    line = [sys.executable, "-m", "scripts.cli", *map(str, arguments)]
    return subprocess.Popen(line, env=env, stderr=subprocess.PIPE, text=True)


def ask(api, text, **who):
    api.say(text, **who)
    return api.expect("sendMessage")


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
