"""Learning from rulings: ours on the public data sets, and the analyst's in each project."""

from .shelf import Precedents, PrecedentSource, builtin_model
from .word_model import SURE, WordModel, shortlist

__all__ = ["SURE", "PrecedentSource", "Precedents", "WordModel", "builtin_model", "shortlist"]
