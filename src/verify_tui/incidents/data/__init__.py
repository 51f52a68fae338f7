"""The spans and logs of a run, and what they lack."""

from .export import Export, content_of

__all__ = ["Export", "content_of"]
