"""Local models: fetching them, and running them on llama.cpp in a child process."""

from .catalogue import STARTERS, Entry, catalogue
from .library import Library, PullProgress
from .models import Models, Reading, readable
from .spelling import unspellable

__all__ = ["STARTERS", "Entry", "Library", "Models", "PullProgress", "Reading", "catalogue", "readable", "unspellable"]
