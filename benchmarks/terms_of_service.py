"""Lay yes/no questions on a page of terms of service: python benchmarks/terms_of_service.py

The pages and the questions are model-written, and kept out of training. docs/measurements.md has the blind score.
"""

from common import ROOT, scratch_workspace, share


def main():
    right, high = [], []
    with scratch_workspace() as workspace:
        for line in (ROOT / "benchmarks" / "claims" / "terms_of_service.txt").read_text(encoding="utf-8").splitlines():
            if line.startswith("> "):
                page = workspace.sources.from_text(line[2:].replace("\\n", "\n\n"), "terms")
            elif line[:2] in ("S|", "C|"):
                outcome = workspace.check(line[2:], [page]).result()
                right.append(outcome.ok and outcome.verdict == {"S": "pass", "C": "fail"}[line[0]])
                high += right[-1:] if outcome.ok and outcome.confidence == "high" else []
    print(f"Right: {share(right)}. Right at high confidence: {share(high)}.")


if __name__ == "__main__":
    main()
