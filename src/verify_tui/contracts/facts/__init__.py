"""What code, and never a model, decides about a contract."""
