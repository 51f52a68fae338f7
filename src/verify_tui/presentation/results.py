"""What a run came to, in the asker's terms: a claim passes or fails, and a question gets its answer."""

from typing import TYPE_CHECKING, NamedTuple

from verify_tui.schema import Outcome, Refusal, Report

from .text import one_line, spoken

if TYPE_CHECKING:
    from verify_tui.store import Ending

VERDICT_MARKS = {"pass": "✓", "fail": "✗", "uncertain": "?", "refused": "⊘", "unfinished": "…"}
LEVEL_MARKS = {"high": "●●●", "medium": "●●○", "low": "●○○"}
KINDS = (
    "fail",
    "rejected",
    "refused",
    "uncertain",
    "not addressed",
    "pass",
    "no",
    "yes",
    "answered",
)  # most urgent first
ANSWER_WIDTH = 32  # in a headline
_ANSWER_MARK = "→"  # neither a tick nor a cross: "No" may be just what the asker hoped for


_SET_ASIDE_MARK = "⊗"


class Result(NamedTuple):
    kind: str  # what it is counted and sorted under
    mark: str
    answer: str = ""  # empty unless it answers a question
    of_a_question: bool = False

    @property
    def word(self) -> str:
        """For a line or a column."""
        return one_line(self.answer, ANSWER_WIDTH) or self.kind

    @property
    def title(self) -> str:
        return self.word if self.answer else self.kind.capitalize()


def verdict_of(outcome: Outcome) -> str:
    """As it stands, after any ruling."""
    if not isinstance(outcome, Report):
        return "refused"
    return "uncertain" if is_set_aside(outcome) else as_corrected(outcome).verdict


def is_set_aside(report: Report) -> bool:
    """Whether someone found it wrong, and put nothing in its place."""
    return report.review_state in ("rejected", "overturned") and not report.correction


def is_disputed(outcome: Outcome) -> bool:
    """Whether the model's result and confidence no longer stand."""
    return isinstance(outcome, Report) and outcome.review_state in ("rejected", "overturned")


def standing_of(report: Report) -> str:
    """Its confidence, or what has taken the place of that."""
    return "corrected" if report.correction else report.review_state if is_disputed(report) else report.confidence


def as_corrected(report: Report) -> Report:
    right = report.correction
    return report.but(verdict=right.verdict, finding=right.finding, answer=right.answer) if right else report


def as_first_found(report: Report) -> str:
    """The model's own result, for the record."""
    own = report.but(review_state="pending", correction=None)
    return f"{result_of(own).title}, at {own.confidence} confidence. {conclusion_after_result(own)}"


def result_of(run: "Outcome | Ending") -> Result:
    """The one place that chooses between a verdict and an answer."""
    if isinstance(run, Refusal):
        return Result("refused", VERDICT_MARKS["refused"])
    if isinstance(run, Report) and is_set_aside(run):
        return Result("rejected", _SET_ASIDE_MARK)
    run = as_corrected(run) if isinstance(run, Report) else run
    mark = VERDICT_MARKS[run.verdict]
    if run.asks == "claim" or run.passing is not None:
        return Result(run.verdict, mark)
    if run.finding == "not_addressed":
        kind, answer = "not addressed", "Not addressed"
    elif run.verdict == "uncertain":
        kind, answer = "uncertain", ""
    elif run.asks == "yes_no":
        kind, answer = ("yes", "Yes") if run.verdict == "pass" else ("no", "No")
    else:
        kind, answer = "answered", one_line(run.answer or "") or spoken(run.finding).capitalize()
    return Result(kind, mark if run.verdict == "uncertain" else _ANSWER_MARK, answer, of_a_question=True)


def badge(outcome: Outcome) -> str:
    result = result_of(outcome)
    confidence = (
        f"  {LEVEL_MARKS[outcome.confidence]} {outcome.confidence} confidence" if isinstance(outcome, Report) else ""
    )
    if isinstance(outcome, Report) and is_disputed(outcome):
        confidence = f"  corrected by {outcome.correction.who}" if outcome.correction else ""
    return f"{result.mark} {result.word if result.answer else result.kind.upper()}{confidence}"


def conclusion_after_result(outcome: Outcome) -> str:
    """The text that follows a result: it does not say "No." again, and has all of an answer that was shortened."""
    if isinstance(outcome, Refusal):
        return outcome.reason
    if is_set_aside(outcome):
        return f"The result was {outcome.review_state} on review, and nothing stands in its place."
    result, text = result_of(outcome), outcome.conclusion
    if right := outcome.correction:
        said = [right.answer or "" if not result.answer else "", right.reason, right.place and f"See {right.place}"]
        text = " ".join(f"{one.rstrip('.')}." for one in said if one)
    if len(result.answer) > ANSWER_WIDTH:
        return text if result.answer in one_line(text) else f"{result.answer.rstrip('.')}. {text}"
    return text.removeprefix(f"{result.answer}. ") if result.answer else text
