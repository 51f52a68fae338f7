import pytest
from documents.making import assert_sound, read
from hypothesis import given
from hypothesis import strategies as st

from verify_tui.schema.errors import InputError

FONTS = r"{\fonttbl{\f0\fcharset0{\*\panose 0202}Times;}{\f1\fcharset134 SimSun;}{\f2\fcharset2 Wingdings;}}"
COLOURS = r"{\colortbl;\red0\green0\blue0;\red255\green255\blue255;}"
BOX = r"{\field{\*\fldinst{ FORMCHECKBOX {\*\formfield{\fftype1\ffres25\ffdefres%d{\*\ffname Box}}}}}{\fldrslt}}"


def rtf(body):
    return read("a.doc", rf"{{\rtf1\ansi\ansicpg1252\deff0{FONTS}{COLOURS}{{\info{{\title Draft}}}}{body}}}")


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        (r"Caf\'e9 \'80 5\~days \{sic\}", "Café € 5 days {sic}"),
        (r"{\f1 \'bc\'d7\'b7\'bd}\u20184?\uc2\u27454\'bf\'ee", "甲方付款"),
        (r"In {\deleted 30}{\revised 60} days\strike  or never\strike0 .", "In 60 days."),
        (r"Kept.{\v  Gone.}{\cf2  Gone.}{\*\annotation Gone.}", "Kept."),
        (r"{\f2 \'a8} Gone.\par {\f2 \'fe} Kept.", "☒ Kept."),
        (BOX % 0 + r" Gone.\par " + BOX % 1 + " Kept.", "☒ Kept."),
        (r'Be {\field{\*\fldinst SYMBOL 179 \\f "Symbol"}{\fldrslt}} 98%.', "Be ≥ 98%."),
        (r"{\upr{Fee ?5}{\*\ud{Fee \u8364?5}}}", "Fee €5"),
        (r"See {\field{\*\fldinst HYPERLINK x}{\fldrslt clause 4}}.", "See clause 4."),
        (r"{\listtext 2.\tab}Kept.{\pict\bin3 }}}}", "2. Kept."),
        (r"Pay $5{\super\chftn}{\footnote{\super\chftn} Net.} now.", "Pay $5 now.\nFootnote 1: Net."),
    ],
)
def test_words_as_word_writes_them(body, shown):
    assert rtf(body).text == shown


def test_a_pasted_scan_is_an_unread_page():
    assert rtf(r"Signed.\page{\*\shppict{\pict\picwgoal9000\pichgoal12000 00ff}}").unread_pages == [2]


WORDS = r"{ } \par \cell \row \trowd \cellx9 \clmrg \clvmrg \intbl \footnote \* \u-1 \'ff \f9 \cf7 \pict \bin-1 Fee"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=30))
def test_any_control_words_are_read_soundly_or_refused(words):
    try:
        assert_sound(rtf(" ".join(words)))
    except InputError as error:
        assert "a.doc" in str(error)
