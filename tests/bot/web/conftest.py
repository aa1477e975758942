import threading
from contextlib import ExitStack, contextmanager

import httpx
import pytest
import uvicorn

from bot.conversation import Conversation
from bot.listening import listener_on
from bot.web.application import application_for
from bot.web.site import Site
from index.guide import Guides
from tests.bot.serving import eventually
from tests.corpora import place
from tests.reviews import invented

MARKUP = "</script><img src=x onerror=alert(1)>"


@contextmanager
def served(conversation, **access):
    app = application_for(Site(conversation, lambda: "goodfork_bot"), **access)
    server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
    with listener_on("127.0.0.1", 0) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            eventually(lambda: server.started)
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda conversation, **access: stack.enter_context(served(conversation, **access))


@pytest.fixture
def web(serve, conversation):
    return serve(conversation)


@pytest.fixture(scope="session")
def odd_home(home_of):
    """Markup wherever the data has text, and enough labels for every predictor."""
    praise = [f"The vegan tacos were wonderful {MARKUP} {n}." for n in range(3)]
    rated = [review | {"user_id": f"u{n % 40}"} for n, review in enumerate(invented(300))]
    places = [place(f"Filler {n}", *rated[n::7]) for n in range(7)]
    return home_of(
        [*places, place(MARKUP, *praise, business_id="a/b", categories=MARKUP, address=MARKUP)]
    )


@pytest.fixture
def odd_web(serve, odd_home):
    conversation = Conversation(Guides(odd_home.imported), odd_home.diners)
    conversation.support_chat = -500
    return serve(conversation)
