"""The ways of reading a source that can disagree with each other."""
