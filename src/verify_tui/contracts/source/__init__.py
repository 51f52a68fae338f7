"""What code reads from the contracts: parties, term, amendments, precedence and tables."""
