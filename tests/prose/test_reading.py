"""From a text to its sentences and their references, with no model."""

from itertools import pairwise
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify_tui.prose import conditions, references, tables
from verify_tui.prose.cutting import cut
from verify_tui.prose.layout import written_in
from verify_tui.prose.prompts import Masks
from verify_tui.workspace.prose import pasted


def read(text):
    return list(written_in(pasted(text, "text")))


def test_headings_and_bullets_are_context_and_not_sentences():
    found = read("# Lease\n\n## Rent\n\n- **Late fee.** It is 5%, i.e. $200. Acme Inc. may waive it.\n- No deposit\n")
    assert [(one.heading, one.label, one.text) for one in found] == [
        ("Rent", "Late fee", "It is 5%, i.e. $200."),
        ("Rent", "", "Acme Inc. may waive it."),
        ("Rent", "", "No deposit"),
    ]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_wrapped_sentence_is_one(end):
    text = f"**Rent** is due on the first day of each month and is paid to the{end}landlord by transfer. It is fixed."
    assert [len(one.text.split()) for one in read(text)] == [18, 3]


@given(st.lists(st.sampled_from(["The fee is $5.", "Term:", "\n", "\n\n", "- ", "# ", "It ends", "| 1 |", " "])))
def test_sentences_stand_in_the_text_in_order(pieces):
    document = pasted(f"Start here now. {''.join(pieces)}", "text")
    found = list(written_in(document))
    assert all(document.text[one.start : one.end] == one.text for one in found)
    assert all(one.end <= other.start for one, other in pairwise(found))
    assert sum(one.text.count("$5") for one in found) == document.text.count("$5")


@pytest.mark.parametrize(
    ("head", "row", "sentences"),
    [
        ("Metric | Threshold", "checkout p95 | < 800 ms", ["checkout p95 must be under 800 ms"]),
        ("Metric | Alert when", "checkout p95 | > 800 ms", ["checkout p95 must be at most 800 ms"]),
        ("Metric | Target", "completion rate | ≥ 99%", ["completion rate must be at least 99%"]),
        ("Who | Action", "Supplier | Pays all shipping", ["Supplier: Pays all shipping"]),
        ("Metric | Target", "cart availability | 99.9%", ["cart availability must be at least 99.9%"]),
        ("Service | p95 limit (ms) | Owner", "cart | 300 | shop", ["cart p95 (ms) must be at most 300 ms"]),
        ("Service | Requests | Max latency", "cart | 12 | 2 s", ["cart, Requests: 12", "cart, Max latency: 2 s"]),
    ],
)
def test_a_table(head, row, sentences):
    [written] = read(f"| {head} |\n|{'---|' * len(head.split('|'))}\n| {row} |\n")
    assert tables.sentences_in(written, has_limits=True) == sentences


@pytest.mark.parametrize(
    ("sentence", "bare", "cited"),
    [
        ("Rent is $5 (Section 3.1).", "Rent is $5.", ["3.1"]),
        ("Under clause 4(b), you may leave.", "You may leave.", ["4(b)"]),
        ("Section 9 says that it ends in May.", "It ends in May.", ["9"]),
        ("Clause 10.8 requires a licence.", "The agreement requires a licence.", ["10.8"]),
        ("Keep records (§§ 4 and 5)", "Keep records", ["4", "5"]),
        ("It is exempt under Section 409A of the Code.", "It is exempt under Section 409A of the Code.", []),
    ],
)
def test_clause_numbers(sentence, bare, cited):
    assert references.without_citations(sentence) == (bare, cited)


def test_a_heading_that_states_something_is_kept():
    assert read("# Notes\n\n## Redis caused the outage\n\nIt is fixed.")[0].text.startswith("Redis")


def test_an_item_keeps_the_denial_of_its_lead_in():
    joined = references.joined("The Supplier is never liable for the following:", "Death or injury")
    assert joined == "The Supplier is never liable for death or injury"


def test_a_rollback_that_happened_is_no_condition():
    assert [conditions.role_of(one) for one in read("We rolled back when the error rate hit 40%.")] == [None]
    assert conditions.alternatives("the error rate is 5% or more for ten minutes")[1:] == []


def test_the_reader_becomes_our_side():
    assert references.as_ours("If you leave, they owe you your deposit.") == "If we leave, they owe us our deposit."
    assert references.as_ours("Neither of you can assign it.") == "Neither party can assign it."


def test_what_a_conclusion_follows_from():
    earlier = ["Ohio law governs the lease.", "The rent is $5."]
    assert references.follows_from("So it is cheap.", "", earlier, True) == [2]
    assert references.follows_from("Because Ohio law governs, suits are easy.", "", earlier, False) == [1]
    assert references.follows_from("Overall it is low risk.", "", earlier, True) == [1, 2]
    assert references.follows_from("Overall, 12 requests failed.", "", earlier, False) == []


@given(st.text(st.sampled_from("ab 1.$/%:_é€"), max_size=30))
def test_masking_loses_nothing(text):
    masks = Masks()
    assert masks.restore(masks.hide(text)) == " ".join(text.split())


@pytest.mark.parametrize(
    ("written", "claims", "left_out"),
    [
        ("The rent is sum1. | The rent is not refundable.", 2, ()),
        ("The rent is sum1. | The rent is refundable.", 1, ()),  # the sentence is then taken whole
        ("The rent is sum1. | The deposit is not refundable.", 1, ()),
        ("The rent is not refundable. | The tenant pays.", 1, ("4,000",)),
        ("The rent is 400. | The rent is not refundable.", 1, ("4,000",)),
    ],
)
def test_a_cut_that_loses_or_invents_words_is_caught(written, claims, left_out):
    models = SimpleNamespace(cut=lambda prompt: (written, 0.9), library=SimpleNamespace(has=lambda name: False))
    found = cut(models, "The rent is $4,000 and it is not refundable.", "", [])
    assert (len(found.claims), found.left_out) == (claims, left_out)


def test_a_doubtful_opinion_is_checked_all_the_same():
    def claims(certainty):
        return cut(SimpleNamespace(cut=lambda prompt: ("opinion", certainty)), "The cap is low.", "", []).claims

    assert (claims(0.99), claims(0.6)) == ((), ("The cap is low.",))
