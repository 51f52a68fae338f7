"""Plain English to rules. A sentence is matched whole or refused, so no word of it is ever dropped."""

from .names import Vocabulary
from .sentences import translate

__all__ = ["Vocabulary", "translate"]
