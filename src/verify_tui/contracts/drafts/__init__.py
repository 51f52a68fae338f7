"""Two drafts of one contract: what changed, whether it matters, and whom it favours."""
