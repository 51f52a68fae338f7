"""What verify-tui knows about contracts: its drafters, its fact checks, playbooks and precedents."""
