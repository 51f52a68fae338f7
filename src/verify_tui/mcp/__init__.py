"""The Model Context Protocol server. See docs/mcp.md."""

from .server import serve

__all__ = ["serve"]
