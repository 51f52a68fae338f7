"""How often verdicts are adopted, and what the runs cost."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from .database import Database
from .runs import Ending

_REASONS = 8


@dataclass
class Tally:
    runs: int = 0
    adopted: int = 0
    ruled: int = 0  # adopted, rejected or overturned

    @property
    def rate(self) -> float | None:
        return self.adopted / self.ruled if self.ruled else None


@dataclass(frozen=True)
class ProjectUsage:
    project: str
    runs: int
    model_calls: int
    tokens: int
    seconds: float


@dataclass(frozen=True)
class Dashboard:
    overall: Tally
    by_confidence: dict[str, Tally]
    by_verdict: dict[str, Tally]
    by_check: dict[str, Tally]
    states: dict[str, int]
    rejection_reasons: list[tuple[str, int]]
    usage: list[ProjectUsage]
    by_ending: list[tuple[Ending, Tally]]  # with the answers left out


def dashboard(database: Database, project: str | None) -> Dashboard:
    """For one project, or with None for all."""
    scope = "(?1 IS NULL OR project = ?1)"
    overall = Tally()
    by_confidence = {level: Tally() for level in ("high", "medium", "low")}
    by_verdict = {verdict: Tally() for verdict in ("pass", "fail", "uncertain")}
    by_check: dict[str, Tally] = defaultdict(Tally)
    by_ending: dict[Ending, Tally] = defaultdict(Tally)
    states: Counter[str] = Counter()
    for confidence, verdict, check, state, asks, finding, passing, count in database.rows(
        "SELECT confidence, verdict, check_id, review_state, asks, finding, passing, count(*) FROM runs "
        f"WHERE {scope} AND review_state NOT NULL GROUP BY 3, 1, 2, 4, 5, 6, 7",
        project,
    ):
        states[state] += count
        ended = by_ending[Ending(verdict, asks, finding, None, passing)]
        for tally in (overall, by_confidence[confidence], by_verdict[verdict], by_check[check or "(typed)"], ended):
            tally.runs += count
            tally.adopted += count * (state == "adopted")
            tally.ruled += count * (state in ("adopted", "rejected", "overturned"))
    reasons = database.rows(
        f"SELECT min(reason), count(*) FROM rulings CROSS JOIN runs ON id = run_id WHERE {scope} "
        "AND state IN ('rejected', 'overturned') GROUP BY lower(trim(reason, ' .')) ORDER BY 2 DESC, 1 "
        f"LIMIT {_REASONS}",
        project,
    )
    usage = database.rows(
        "SELECT project, count(*), coalesce(sum(model_calls), 0), coalesce(sum(tokens), 0), total(seconds) "
        f"FROM runs WHERE {scope} GROUP BY project",
        project,
    )
    return Dashboard(
        overall,
        by_confidence,
        by_verdict,
        dict(by_check),
        dict(states),
        [(reason, count) for reason, count in reasons],
        [ProjectUsage(*row) for row in usage],
        list(by_ending.items()),
    )
