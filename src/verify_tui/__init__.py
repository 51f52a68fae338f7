"""Check claims about contracts and traces, one verified step at a time."""
