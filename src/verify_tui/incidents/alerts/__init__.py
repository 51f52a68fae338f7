"""Alertmanager's alerts: which to verify, and verifying one against the traces of its service and time."""

from .payloads import Alert, Matcher, Silence, read_alerts, read_silences
from .plan import verify_alert
from .triage import Handled, Limits, triage

__all__ = ["Alert", "Handled", "Limits", "Matcher", "Silence", "read_alerts", "read_silences", "triage", "verify_alert"]
