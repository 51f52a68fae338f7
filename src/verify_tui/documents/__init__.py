"""Files to passages. The reader of each format is imported when a file of that format is met."""

from .outline import Outline, Reference
from .reading import READER_VERSION, SUFFIXES, document_from_text, read_document

__all__ = ["READER_VERSION", "SUFFIXES", "Outline", "Reference", "document_from_text", "read_document"]
