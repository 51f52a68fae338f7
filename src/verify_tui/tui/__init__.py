"""The full-screen app. Only this package imports Textual."""

from .app import VerifyApp

__all__ = ["VerifyApp"]
