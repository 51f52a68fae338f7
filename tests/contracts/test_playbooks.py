import pytest

from verify_tui.contracts.playbooks import load_playbook
from verify_tui.contracts.playbooks.precedents import builtin_model
from verify_tui.schema import InputError

GOOD = """checks:
  - id: payment
    statement: What is the payment term?
    limit: at most 45 days
  - id: no
    clause: A party must not compete.
    passes: Not addressed
    passes_for:
      buyer: [supported, not_addressed]
    Severity: HIGH
"""


@pytest.mark.parametrize(("name", "checks", "values"), [("nda", 17, 0), ("commercial", 41, 8)])
def test_every_built_in_check_has_a_trained_model(name, checks, values):
    playbook = load_playbook(name)
    assert (len(playbook.checks), sum(bool(check.value) for check in playbook.checks)) == (checks, values)
    assert all(builtin_model(check.key).examples > 300 and check.guidance for check in playbook.checks)


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_a_playbook_is_read_as_a_lawyer_saves_it(tmp_path, encoding, newline):
    (tmp_path / "ours.yaml").write_text(GOOD, encoding=encoding, newline=newline)
    playbook = load_playbook(str(tmp_path / "ours.yaml"))
    payment, compete = playbook.checks
    assert (playbook.name, compete.id, compete.severity) == ("ours", "no", "high")
    assert payment.passing(None) == ["supported"]
    assert compete.passing(None) == ["not_addressed"]
    assert compete.passing(playbook.side_of(["Acme", "Buyer"])) == ["supported", "not_addressed"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Severity: HIGH", "severity: grave", "line 10: `severity`"),
        ("Severity: HIGH", "sevrity: high", "line 10: `sevrity`: there is no such field"),
        ("at most 45 days", "reasonably short", 'line 2: the limit "reasonably short" is not understood'),
        ("id: no", "id: payment", "line 5: the id payment is used twice"),
        ("    clause: A party must not compete.\n", "", "line 5: give either `statement` or `clause`"),
        ("A party must not compete.", "Note: no rivals", "line 6: .*Put quotes around"),
        ("[supported, not_addressed]", "[yes]", "line 9: `passes_for`"),
        ("    limit: at most 45 days", "    statement: Again", "line 4: `statement` is given twice"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, old, new, message):
    (tmp_path / "ours.yaml").write_text(GOOD.replace(old, new))
    with pytest.raises(InputError, match=message):
        load_playbook(str(tmp_path / "ours.yaml"))


def test_a_reworded_check_does_not_inherit_the_old_wordings_precedents():
    check = load_playbook("nda").checks[0]
    assert builtin_model(check.but(statement=check.statement.upper()).key)
    assert builtin_model(check.but(statement=f"It is false that {check.statement}").key) is None
