from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from bot.reply import Line, Style
from bot.web.pages import templates

PIECES = [*"<>&\"'/= é😀", "script", "&amp;", "<!--", "{{ 1 }}", "</p>", "<b>"]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1).map("".join).filter(str.strip)


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.values, self.texts = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.values += [value for name, value in attributes if name == "value"]

    def handle_data(self, text):
        self.texts += filter(str.strip, [text])


def parts():
    return templates.env.get_template("parts.html").module


@given(st.lists(st.builds(Line, TEXTS, st.sampled_from(Style), st.none() | st.just(7))))
def test_any_lines_reach_a_page_as_their_text_and_add_no_tag(lines):
    harmless = [Line("x", line.style, line.place_id) for line in lines]
    page = Parsed(parts().lines(lines))
    assert page.texts == [line.text for line in lines]
    assert page.tags == Parsed(parts().lines(harmless)).tags


@given(TEXTS, TEXTS)
def test_any_question_comes_back_in_its_box(question, city):
    page = Parsed(parts().question(question, city))
    assert (page.tags, page.values) == (["form", "input", "input", "button"], [question, city])
