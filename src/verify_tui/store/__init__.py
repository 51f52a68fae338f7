"""Everything that is saved, in one SQLite file."""

from .database import Database
from .projects import Projects
from .removal import Content, Removal, Removed
from .rulings import TRANSITIONS, Rulings
from .runs import Ending, RunFilter, Runs, RunSummary
from .statistics import Dashboard, Tally, dashboard
from .texts import Texts

__all__ = [
    "TRANSITIONS",
    "Content",
    "Dashboard",
    "Database",
    "Ending",
    "Projects",
    "Removal",
    "Removed",
    "Rulings",
    "RunFilter",
    "RunSummary",
    "Runs",
    "Tally",
    "Texts",
    "dashboard",
]
