import pytest

from verify_tui.contracts.source.parties import Party
from verify_tui.contracts.witnesses.rights import read_right

PARTIES = [Party("Acme Ltd", ("Buyer",)), Party("Birch LLC", ("Supplier",))]


@pytest.mark.parametrize(
    ("kind", "text", "wording"),
    [
        (
            "assignment",
            "The Supplier shall not assign or subcontract any of its rights without the Buyer’s prior written "
            "consent. The Buyer may assign this Agreement to any company in its group by giving notice to the "
            "Supplier.",
            "The Supplier needs the Buyer's consent to assign. The Buyer may assign to an affiliate on notice.",
        ),
        (
            "assignment",
            "Neither party may assign this Agreement without the prior written consent of the other.",
            "Either party needs the other party's consent to assign.",
        ),
        (
            "assignment",
            "This Agreement may not be assigned by Birch.",
            "Supplier may not assign.",
        ),
        (
            "assignment",
            "Buyer may assign this Agreement without the consent of Supplier.",
            "Buyer may assign without consent.",
        ),
        (
            "assignment",
            "Buyer may assign this Agreement only with the consent of Supplier.",
            "Buyer needs Supplier's consent to assign.",
        ),
        (
            "termination",
            "Either party may terminate it earlier by giving 30 days’ written notice to the other.",
            "Either party may terminate on 30 days' notice.",
        ),
        (
            "termination",
            "This Agreement may be terminated by Acme, without cause, upon one (1) month's notice to Birch.",
            "Buyer may terminate without cause on 1 month's notice.",
        ),
        (
            "termination",
            "Buyer may terminate this Agreement by notice if Supplier does not cure a breach within 30 days after "
            "notice. Supplier may not terminate this Agreement for convenience.",
            "Buyer may terminate on notice, on the conditions stated. Supplier may not terminate without cause.",
        ),
        (
            "change-of-control",
            "Supplier shall notify Buyer within ten days after a Change of Control of Supplier. "
            "If the acquirer is a competitor of Buyer, Buyer may terminate this Agreement.",
            "Supplier must give notice of a change of control. "
            "Buyer may terminate after a change of control that involves a competitor.",
        ),
        ("change-of-control", "Any change of control requires Buyer's consent.", "A change of control needs consent."),
    ],
)
def test_who_holds_the_right_and_what_follows(ws, kind, text, wording):
    assert read_right(ws.models, kind, text, PARTIES) == wording


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("termination", "Supplier may not terminate this Agreement."),
        ("termination", "Neither party may terminate this Agreement for convenience."),
        ("termination", "Buyer may terminate the exclusivity in clause 3."),
        ("termination", "The parties may terminate this Agreement by mutual consent."),
        ("assignment", "Supplier shall assign to Buyer all rights in the inventions."),
        ("assignment", "Any attempted assignment is void."),
        ("change-of-control", "A merger of Supplier does not require Buyer's consent."),
    ],
)
def test_nothing_is_said_where_no_right_is_given(ws, kind, text):
    assert not read_right(ws.models, kind, text, PARTIES)


def test_without_cause_is_not_without_notice(ws):
    said = [
        read_right(ws.models, "termination", f"Buyer may terminate this Agreement {how}.", PARTIES)
        for how in ("without cause on notice", "without prior notice")
    ]
    assert said == ["Buyer may terminate without cause on notice.", "Buyer may terminate."]
