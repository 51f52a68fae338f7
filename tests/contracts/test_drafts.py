"""Two drafts: lining them up by code, and then the whole comparison."""

from collections import Counter

import pytest
from deals import HEAD
from hypothesis import given
from hypothesis import strategies as st
from scripted import ROOT, SUPPLY

from verify_tui.contracts.drafts.aligning import aligned, text_of
from verify_tui.contracts.source.contract import Contract
from verify_tui.documents import document_from_text
from verify_tui.presentation import words_in
from verify_tui.schema import InputError

CLAUSES = [
    "“Goods” means the steel bolts listed in the price list.",
    "The Seller shall deliver the Goods weekly. Risk passes on delivery.",
    "The Buyer shall pay each invoice within 30 days.",
    "The Buyer may terminate if the Seller does not cure a breach within 30 days.",
    "Subject to clause 3, the Buyer may withhold any disputed sum.",
    "This Agreement is governed by the laws of Ohio.",
]


def draft(clauses):
    return HEAD + "\n\n".join(f"{number}. {text}" for number, text in enumerate(clauses, 1))


def pairs(before, after):
    found = aligned(*(Contract(document_from_text(text, "draft")) for text in (before, after))).pairs
    return [(pair.kind, text_of(pair.before), text_of(pair.after)) for pair in found]


def with_swap(old, new):
    return [text.replace(old, new, 1) for text in CLAUSES]


def test_another_layout_is_no_change():
    text = draft(CLAUSES)
    assert pairs(text, text.replace("“", '"').replace("”", '"').replace("shall pay", "shall\npay")) == []
    assert pairs(text, text.replace("weekly. Risk", "weekly.\n\nRisk")) == []


def test_a_new_clause_renumbers_the_rest_and_is_the_only_change():
    new = "The Seller shall insure its warehouse."
    assert pairs(draft(CLAUSES), draft([new, *CLAUSES])) == [("added", "", new)]


def test_a_clause_is_followed_when_it_moves_and_changes():
    assert [kind for kind, *_ in pairs(draft(CLAUSES), draft([*CLAUSES[1:], CLAUSES[0]]))] == ["moved"]
    edited = CLAUSES[2].replace("30", "10")
    assert pairs(draft(CLAUSES), draft([*CLAUSES[:2], *CLAUSES[3:], edited])) == [("changed", CLAUSES[2], edited)]


@given(st.permutations(CLAUSES), st.integers(0, 5), st.integers(1, 7), st.sampled_from(["", "not", "30", "Goods,"]))
def test_no_change_to_the_words_is_hidden(order, clause, place, word):
    words = order[clause].split()
    order[clause] = " ".join([*words[:place], *word.split(), *words[place + 1 :]])
    found = pairs(draft(CLAUSES), draft(order))
    told = [Counter(words_in(" ".join(pair[side] for pair in found))) for side in (1, 2)]
    before, after = (Counter(words_in(" ".join(own))) for own in (CLAUSES, order))
    assert (told[0] - told[1], told[1] - told[0]) == (before - after, after - before)


@pytest.fixture
def compare(with_models, tmp_path):
    def run(clauses, party="Seller"):
        with_models.party = [party] if party else []
        for name, own in (("before.txt", CLAUSES), ("after.txt", clauses)):
            (tmp_path / name).write_text(draft(own), encoding="utf-8")
        return with_models.compare(tmp_path / "before.txt", tmp_path / "after.txt").result()

    return run


def test_a_change_is_told_and_weighed_for_our_side(compare):
    longer = with_swap("invoice within 30", "invoice within 90")
    [change] = compare(longer).changes
    assert (change.summary, change.effect) == ("The Buyer's time to pay rises from 30 days to 90 days.", "worse")
    assert [compare(longer, party).changes[0].effect for party in ("Buyer", None)] == ["better", None]


def test_a_changed_definition_names_the_clauses_that_use_it(compare):
    report = compare(with_swap("steel bolts", "steel bolts and all machinery"))
    assert report.verdict == "fail" and "“Goods” is used in clause 2." in report.changes[0].summary


def test_a_reference_that_follows_the_renumbering_is_immaterial_and_one_that_does_not_is_named(compare):
    new = "The Seller shall insure its warehouse."
    assert [one.material for one in compare([new, *with_swap("clause 3", "clause 4")]).changes] == [True, False]
    assert "Clause 6 still refers to 3, which is now 4." in compare([new, *CLAUSES]).limitations


def test_the_same_words_or_only_plainer_ones_pass(compare):
    same, plainer = compare(CLAUSES), compare(with_swap("shall deliver", "must deliver"))
    assert (same.verdict, same.changes) == ("pass", [])
    assert (plainer.verdict, [one.material for one in plainer.changes]) == ("pass", [False])


def test_drafts_in_two_formats(with_models):
    with_models.party = ["Supplier"]
    changes = with_models.compare(SUPPLY, ROOT / "sample_contracts/drafts/hk_supply_their_draft.md").result().changes
    by_clause = {change.where: change for change in changes}
    assert (by_clause["clause 4.2"].kind, by_clause["clause 4.2"].effect) == ("added", "worse")
    assert len(changes) <= 11 and not by_clause["clause 7.2"].material
    with pytest.raises(InputError, match="two drafts"):
        with_models.compare(SUPPLY, ROOT / "sample_traces" / "checkout.json").result()
