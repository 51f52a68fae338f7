"""Text as sentences, words, quotes and clauses."""
