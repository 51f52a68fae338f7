"""The kinds of run over traces: a claim, a diagnosis, a recurrence, an alert."""
