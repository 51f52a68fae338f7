"""A test question for each role. They compare and fix no scores, so they hold for any sound weights on any CPU."""

from collections.abc import Callable
from pathlib import Path

from verify_tui.inference import Models, Reading

_CLAUSE = "The Receiving Party shall not disclose the Confidential Information to any third party."
_TRUE = "The Receiving Party must not disclose Confidential Information to third parties."
_FALSE = "The Receiving Party may disclose Confidential Information to third parties."
_UNRELATED = "Invoices are payable in euros within thirty days."


def _reads(models: Models, path: Path) -> bool:
    """By its file, since the checker and the second reader answer the same prompt."""
    pairs = [(_CLAUSE, _TRUE), (_CLAUSE, _FALSE)]
    request = {"role": "checker", "path": str(path), "method": "run", "arguments": {"pairs": pairs}}
    true, false = (Reading(*shares) for shares in models.process.call(request, models.cancelled)["result"])
    return true.supported > false.supported


def _ranks(models: Models, path: Path) -> bool:
    related, unrelated = models.rank(_TRUE, [_CLAUSE, _UNRELATED])
    return related > unrelated


def _tags(models: Models, path: Path) -> bool:
    tagged = models.tag(_CLAUSE)
    return tagged is not None and {"party", "prohibition"} <= {word.role for word in tagged.words}


def _translates(models: Models, path: Path) -> bool:
    found = models.translate("name1 never fails", 'root ::= (" some" | " no") " name1 failed"')
    return bool(found) and found[0][0].startswith("no")


def _compares(models: Models, path: Path) -> bool:
    same, other = (models.compare("name1 never fails", f"there are {one}failed name1 spans") for one in ("no ", ""))
    return same > other


def _cuts(models: Models, path: Path) -> bool:
    written = models.cut("# # The rent is sum1 a month, and the deposit is sum2.")
    return written is not None and "|" in written[0]


def _replies(models: Models, path: Path) -> bool:
    return models.generate(path, [{"role": "user", "content": "Say yes."}], 'root ::= "yes"') == "yes"


TRIALS: dict[str, Callable[[Models, Path], bool]] = {
    "checker": _reads,
    "second reader": _reads,
    "ranker": _ranks,
    "provision reader": _tags,
    "translator": _translates,
    "comparer": _compares,
    "cutter": _cuts,
    "reasoner": _replies,
}
