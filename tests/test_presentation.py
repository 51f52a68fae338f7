import pytest
from asking import DECIDING, QUESTION, script_question
from click import unstyle
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console
from scripted import SUPPLY, ScriptedDrafter, conclusion, observation, piece, run

from verify_tui import presentation as say
from verify_tui.charts import draw_dashboard
from verify_tui.cli import output
from verify_tui.mcp.fitting import clipped


def report(asks, finding, belief=1.0, answer=None, text="so", **about):
    last = conclusion(1, finding=finding, asks=asks, answer=answer).but(claim=text)
    return run(ScriptedDrafter(observation(piece("a", "neutral"), assertion=belief), last), **about)[0]


@pytest.mark.parametrize(
    ("asks", "finding", "rest", "shown", "verdict"),
    [
        ("claim", "contradicted", {}, "✗ FAIL", "fail"),
        ("claim", "not_addressed", {}, "? UNCERTAIN", "uncertain"),
        ("yes_no", "supported", {}, "→ Yes", "pass"),
        ("yes_no", "contradicted", {}, "→ No", "fail"),
        ("yes_no", "contradicted", {"belief": 0.4}, "? UNCERTAIN", "uncertain"),
        ("yes_no", "not_addressed", {}, "? Not addressed", "uncertain"),
        ("yes_no", "contradicted", {"passing": ["contradicted"]}, "✓ PASS", "pass"),
        ("yes_no", "supported", {"passing": []}, "✗ FAIL", "fail"),
        ("value", "supported", {"answer": "Hong\nKong\x1b"}, "→ Hong Kong�", "pass"),
        ("value", "supported", {"answer": "Hong Kong", "belief": 0.4}, "? UNCERTAIN", "uncertain"),
    ],
)
def test_a_result_is_in_the_askers_terms_in_a_report_and_in_a_list(workspace, asks, finding, rest, shown, verdict):
    outcome = report(asks, finding, **rest)
    assert (say.badge(outcome).partition("  ")[0], outcome.verdict) == (shown, verdict)
    workspace.runs.start(outcome)
    workspace.runs.finish(outcome)
    assert say.result_of(workspace.history.find()[0].ending) == say.result_of(outcome)


def test_an_answer_is_not_said_twice_and_a_shortened_one_is_given_whole():
    assert say.conclusion_after_result(report("yes_no", "contradicted", text="No. It may not.")) == "It may not."
    assert say.conclusion_after_result(report("claim", "contradicted", text="No. 5 is let.")) == "No. 5 is let."
    long = report("value", "supported", answer="for breach; for insolvency; for convenience")
    assert "…" in say.badge(long) and say.conclusion_after_result(long) == f"{long.answer}. so"


@given(st.text("ab 租\n", max_size=60), st.text("ab 租\n", max_size=60), st.integers(1, 80))
def test_a_shortened_quote_keeps_its_deciding_words(before, after, width):
    quote = say.excerpt(piece("r", content=f"{before}may\nnot{after}", deciding="may\nnot"), width)
    assert quote.deciding == "may not" and len("".join(quote)) <= max(width, len("…may not…"))
    assert "".join(quote).strip("…") in say.one_line(f"{before}may not{after}")


def test_words_that_are_not_in_the_quote_are_not_shown():
    assert say.quoted(piece("r", content="may", deciding="must")) == ("may", "", "")


def test_a_quote_cut_for_an_assistant_keeps_its_deciding_words():
    cut = clipped(piece("r", content="so " * 500 + "may not go", deciding="may not").model_dump(), 1, 80)
    assert cut["content"].endswith("may not go") and len(cut["content"]) <= 80 and cut["deciding"] == "may not"


@pytest.mark.parametrize("terminal", [False, True])
def test_the_command_line_answers_and_marks_the_deciding_words(workspace, monkeypatch, terminal):
    script_question(workspace, monkeypatch)
    lines = []
    monkeypatch.setattr(output, "emit", lambda text, err=False: lines.append(text))
    monkeypatch.setattr("sys.stdout.isatty", lambda: terminal)
    outcome = output.show_run(workspace.check(QUESTION, [SUPPLY]), as_json=False)
    text = unstyle("\n".join(lines))
    assert "→ No  ●●○ medium confidence\nIf the Buyer" in text and "FAIL" not in text
    assert "Proposed by the checker. Checked by " in text and "the second reader (fact)" in text
    assert ("\x1b[1m\x1b[4mmay" in "".join(lines)) if terminal else (f"Deciding words: {DECIDING}" in text)
    assert output.exit_code([outcome]) == 1


def test_the_dashboard_does_not_count_a_no_as_a_failure(workspace, monkeypatch):
    script_question(workspace, monkeypatch)
    workspace.check(QUESTION, [SUPPLY]).result()
    console = Console(width=100)
    with console.capture() as drawn:
        console.print(draw_dashboard(workspace.history.dashboard()))
    runs = {words[0]: words[-1] for words in map(str.split, drawn.get().splitlines()) if words}
    assert (runs["fail"], runs["no"]) == ("0", "1")
