"""Plain sentences to rules: code links the names, a model translates, and code compiles the query."""
