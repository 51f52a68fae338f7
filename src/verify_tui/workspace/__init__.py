"""The Python API, which the TUI, the command line and the MCP server all call. See docs/python.md."""

from .run import Run
from .workspace import Workspace

__all__ = ["Run", "Workspace"]
