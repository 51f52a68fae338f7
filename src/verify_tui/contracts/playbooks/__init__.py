"""Playbooks: the same checks, asked of every contract."""

from .files import builtin_names, load_playbook, playbook_text
from .model import Playbook, PlaybookCheck

__all__ = ["Playbook", "PlaybookCheck", "builtin_names", "load_playbook", "playbook_text"]
