"""What a contract's first screen shows: its key terms, its dates, and what each party must, may and may not do."""
