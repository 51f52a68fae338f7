"""Someone else's text, cut into claims for contracts, traces or both; and service levels, which need both."""
