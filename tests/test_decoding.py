from hypothesis import given
from hypothesis import strategies as st

from verify_tui.decoding import as_text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_valid_utf8_is_always_utf8(text):
    assert as_text(text.encode()) == text


def test_colour_codes_do_not_make_a_log_binary():
    log = "\x1b[31mERROR\x1b[0m down\n" * 20
    assert as_text(log.encode()) == log
