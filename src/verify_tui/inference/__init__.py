"""Local models: fetching them, and running them on llama.cpp in a child process."""

from .catalogue import CUTTER, FOR_CONTRACTS, FOR_TRACES, SECOND_READER, STARTERS, Entry, catalogue
from .library import Library, PullProgress
from .models import Models, Reading, Word, readable
from .spelling import unspellable

__all__ = [
    "CUTTER",
    "FOR_CONTRACTS",
    "FOR_TRACES",
    "SECOND_READER",
    "STARTERS",
    "Entry",
    "Library",
    "Models",
    "PullProgress",
    "Reading",
    "Word",
    "catalogue",
    "readable",
    "unspellable",
]
