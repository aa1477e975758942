import pytest

from bot.turn import Diner
from tests.corpora import Chat, button


@pytest.fixture
def group(conversation):
    members = {}
    for name, diet in (("ann", "coeliac"), ("bob", "vegetarian"), ("cat", "kosher")):
        alone = Chat(conversation, Diner.alone(name))
        alone.say(f"/diet {diet}")
        alone.say("/save Quail O'Clock")
        members[name] = Chat(conversation, Diner(name, "group"))
    return members.values()


def test_places_suit_all_who_joined_and_nothing_says_whose_diet_is_whose(group, conversation):
    ann, bob, cat = group
    invitation = cat.say("/together in Phoenix")
    joined = ann.press(invitation, "Join")
    assert ("gluten" in joined.notice, "gluten" in joined.text) == (True, False)
    assert "at least 1 other" in ann.press(invitation, "Find").text
    for member in (bob, bob, cat):
        joined = member.press(invitation, "Join")
    assert "Joined so far: 2" in cat.press(invitation, "Leave").text
    assert not cat.press(invitation, "Find").picks
    found = bob.press(invitation, "Find")
    assert found.request.diets == ("gluten_free", "vegetarian")
    assert all(pick.confirmed and not pick.warnings for pick in found.picks)
    assert found.poll.options[:4] == [f"{n}. {p.place.name}" for n, p in enumerate(found.picks, 1)]
    assert "Because" not in found.text

    afterwards = bob.say("/find cheaper")
    assert (afterwards.request.cities, afterwards.request.diets) == (("Phoenix, AZ",), ())
    assert "Saved diets don't apply" in afterwards.text
    assert "gluten" not in str(conversation.diners.account("bob").everything())
    assert not ann.press(invitation, "Find").picks


def test_consent_holds_for_one_invitation_in_one_chat(group, conversation, monkeypatch):
    ann, bob, _ = group
    invitation = ann.say("/together sushi in Phoenix")
    ann.press(invitation, "Join")
    bob.press(invitation, "Join")
    for chat in ("bob", "another group"):
        assert not conversation.tap(Diner("bob", chat), button(invitation, "Find")).picks
    monkeypatch.setattr("bot.together.GATHERING_SECONDS", 0)
    assert "expired" in bob.press(invitation, "Find").text


def test_it_needs_a_group_and_a_city(group, chat):
    ann, *_ = group
    assert "Add me to a group" in chat.say("/together").text
    assert "Say where" in ann.say("/together pizza").text
    assert not ann.say("/together pizza in Boston").buttons
