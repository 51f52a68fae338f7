"""Alertmanager's alerts: which to verify, and verifying one against the traces of its service and time."""

from .payloads import Alert, Matcher, Payload, Silence, read_payload, read_silences
from .plan import verify_alert
from .triage import Handled, Limits, triage

__all__ = [
    "Alert",
    "Handled",
    "Limits",
    "Matcher",
    "Payload",
    "Silence",
    "read_payload",
    "read_silences",
    "triage",
    "verify_alert",
]
