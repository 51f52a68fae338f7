"""Claims about traces, and reviews of incidents. Code decides them all; a model only translates a sentence."""
