"""How often `diagnose` names the faulty service first.

    python benchmarks/diagnosis.py FOLDER [--errors]

FOLDER has an answers.jsonl: DATA/traces/incidents, or what simulated_incidents.py writes.
"""

import sys
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from functools import cache
from pathlib import Path

from common import lines_of, print_table, scratch_workspace, share

from verify_tui.telemetry import read_telemetry

NEAR_SECONDS = 30


@cache
def read(folder):
    return [read_telemetry(path) for path in sorted(folder.iterdir())]


def joined(before, after):
    """One export, in which the healthy traffic runs right up to the faulty."""
    last = max(span.start_ns for source in before for span in source.records)
    shift = min(span.start_ns for source in after for span in source.records) - last
    return after + [
        replace(
            source,
            records=[replace(one, start_ns=one.start_ns + shift, end_ns=one.end_ns + shift) for one in source.records],
            logs=[replace(log, time_ns=log.time_ns + shift) for log in source.logs],
        )
        for source in before
    ]


def ways(folder):
    """Each case, with the name of a way to diagnose it, its export and its baseline."""
    for case in lines_of(folder / "answers.jsonl"):
        export, baseline = read(folder / case["case"]), read(folder / case["baseline"])
        yield case, "with a baseline", export, baseline
        yield case, "alone", export, []
        if "onset" not in case:  # a recorded fault had begun before its export
            yield case, "after a healthy minute, in one export", joined(baseline, export), []


def main(folder, errors=False):
    marks = defaultdict(lambda: defaultdict(list))
    with scratch_workspace() as workspace:
        for case, way, export, baseline in ways(Path(folder)):
            report = workspace.traces.diagnose(export, baseline=baseline).result()
            own = marks[way, case["baseline"].split("-")[0] if "injected_at" in case else ""]
            is_fault = report.verdict == "fail"
            is_right = [one.service for one in report.suspects[:1]] == [case["service"]]
            if errors and not (is_right and is_fault):
                print(case, way, report.verdict, report.confidence, report.conclusion, sep="\n    ")
            if not case["service"]:
                own["Healthy, and fails"].append(is_fault)
                continue
            own["Fails"].append(is_fault)
            own["Faulty service first"].append(is_right)
            own["Right at high confidence"] += [is_right] * (is_fault and report.confidence == "high")
            if case.get("onset") and is_right and report.impact:
                off = datetime.fromisoformat(report.impact.onset) - datetime.fromisoformat(case["onset"])
                own[f"Onset within {NEAR_SECONDS} s"].append(abs(off.total_seconds()) <= NEAR_SECONDS)
    columns = sorted({name for own in marks.values() for name in own})
    rows = [(" ".join(key), *(share(own[name]) for name in columns)) for key, own in sorted(marks.items())]
    print_table(("Diagnosed", *columns), rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
