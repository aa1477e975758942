"""Properties of the conversation, under whatever is typed or tapped."""

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.commands import COMMANDS
from bot.conversation import FICTIONAL
from bot.reply import Verb
from bot.turn import Diner
from tests.corpora import Chat
from tests.nlp.test_questions import PIECES

# The examples share one database, so each also meets what those before it left.
FUZZ = settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
WORDS = [
    *PIECES.split(),
    *("phoenix", "cheaper", "more", "why", "near me", "there"),
    *(f"/{command}" for command in COMMANDS),
]
ODD_PARTS = ["", "0", "1", "6", "all", "vegan", str(2**31), str(2**63), "9" * 19, "-1", "٣"]


def data_of(reply):
    return [button.data for row in reply.buttons for button in row]


def assert_fits_telegram(reply):
    assert reply.lines[-1] == FICTIONAL
    assert all(0 < len(data.encode()) <= 64 for data in data_of(reply))


@FUZZ
@given(st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join))
def test_any_run_of_messages_gets_replies_whose_buttons_fit_telegram(chat, text):
    assert_fits_telegram(chat.say(text))


@FUZZ
@given(
    st.sampled_from(list(Verb)), st.lists(st.text(max_size=8) | st.integers().map(str), max_size=3)
)
def test_forged_buttons_do_nothing(chat, verb, arguments):
    reply = chat.conversation.tap(chat.diner, ":".join([verb, *arguments]))
    assert not (reply.picks or reply.about or reply.pin)


@FUZZ
@given(st.integers(0, 2**32), st.data())
def test_real_buttons_in_any_order_or_with_a_part_changed_get_a_reply(conversation, number, data):
    chat = Chat(conversation, Diner.alone(f"diner {number}"))
    openings = ["vegan in phoenix", "/save 1 to lunch", "/review 1: Bad vegan soup.", "/diet halal"]
    buttons = {found for text in openings for found in data_of(chat.say(text))}
    for _ in range(6):
        # Lists and drafts have random ids, so a button is drawn by its place among the verbs.
        parts = sorted(buttons)[data.draw(st.integers(0, 999)) % len(buttons)].split(":")
        if change := data.draw(
            st.none() | st.tuples(st.integers(1, 5), st.sampled_from(ODD_PARTS))
        ):
            parts[change[0] % len(parts)] = change[1]
        reply = conversation.tap(chat.diner, ":".join(parts))
        assert_fits_telegram(reply)
        buttons.update(data_of(reply))
