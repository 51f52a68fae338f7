"""Check claims about contracts and traces, one verified step at a time. The API is in `verify_tui.workspace`."""
