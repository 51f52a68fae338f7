"""The engine, the verifier and the confidence rules. They know nothing of contracts or traces."""

from .confidence import BELOW_HIGH, DECIDED, FAILED, RELIABLE, is_reliable, level_of, needs_attention
from .drafter import CannotDraft, Drafter, Plan, PlannedDrafter, Proposal, Revisable, refuse
from .engine import MAX_STEPS, run_chains
from .job import Job
from .marks import with_marks, with_standing
from .refuted import without_assuming
from .report import build_report
from .sentences import Chains, Sentence, run_sentences, sentence_report
from .verifier import Grounds, failed, passed, skipped, unchecked, verify

__all__ = [
    "BELOW_HIGH",
    "DECIDED",
    "FAILED",
    "MAX_STEPS",
    "RELIABLE",
    "CannotDraft",
    "Chains",
    "Drafter",
    "Grounds",
    "Job",
    "Plan",
    "PlannedDrafter",
    "Proposal",
    "Revisable",
    "Sentence",
    "build_report",
    "failed",
    "is_reliable",
    "level_of",
    "needs_attention",
    "passed",
    "refuse",
    "run_chains",
    "run_sentences",
    "sentence_report",
    "skipped",
    "unchecked",
    "verify",
    "with_marks",
    "with_standing",
    "without_assuming",
]
