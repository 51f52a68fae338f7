"""The kinds of run over traces: a claim, a diagnosis, a runbook, a recurrence, an alert."""
