"""Speed beside the alternatives, measured side by side: python benchmarks/speed.py [--data DATA] [PART...]

Parts: app, audit, drafts, scale, plain, bert, llama, traces. Run it on a quiet machine. `bert` needs torch and
transformers in TORCH_PYTHON, `llama` needs llama-bench on the PATH or in LLAMA_BENCH, and `scale` and `bert` need DATA.
"""

import argparse
from pathlib import Path

import app_speed
import audit_speed
import drafts_speed
import model_speed
import scale_speed
import trace_speed
from common import print_table

PARTS = {
    "app": lambda data: app_speed.measure(),
    "audit": lambda data: audit_speed.measure(),
    "drafts": lambda data: drafts_speed.measure(),
    "scale": scale_speed.measure,
    "plain": lambda data: model_speed.against_the_plain_design(),
    "bert": model_speed.against_bert,
    "llama": lambda data: model_speed.against_llama_bench(),
    "traces": lambda data: trace_speed.measure(),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parser.add_argument("--data", type=Path)
    options = parser.parse_args()
    for part in options.parts:
        rows = PARTS[part](options.data)
        print_table(
            (part, "Ours", "Theirs, or the target", "Theirs ÷ ours"),
            (
                (what, f"{ours:,.4g} {unit}", f"{theirs:,.4g} {unit}", f"{theirs / ours:.2f}")
                for what, ours, theirs, unit in rows
            ),
        )


if __name__ == "__main__":
    main()
