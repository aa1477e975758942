from contextlib import ExitStack

import pytest

from tests.bot.bot_api import BotApi
from tests.bot.serving import running


@pytest.fixture
def api():
    server = BotApi()
    yield server
    server.close()
    assert [reason for reason in server.refused if "not modified" not in reason] == []


@pytest.fixture
def start(api, conversation):
    with ExitStack() as stack:
        yield lambda serving=conversation, **settings: stack.enter_context(
            running(serving, api, **settings)
        )
