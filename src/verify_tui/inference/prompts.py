"""How the tuned models are asked. Training and inference must agree on this to the letter."""

import re

LABELS = ("yes", "no", "maybe")  # supported, contradicted, not addressed
NO_ANSWER = "none"
MAX_CHECKER_TOKENS = 768


def checker_prompt(text: str, claim: str) -> str:
    return f"Premise: {text} Hypothesis: {claim} True? yes, no or maybe"


def answer_prompt(text: str, question: str) -> str:
    return f"Text: {text} Question: {question} Answer from the text, or none"


def exception_query(claim: str) -> str:
    """For the ranker, which then scores a sentence by whether it limits or overrides what the claim says."""
    return f"exception: {claim}"


# The provision reader gives each word one label from each of the first three groups. A whole text gets an intent.
HEADS = {
    "role": ("", "party", "duty", "right", "prohibition", "no_duty", "no_right", "topic"),
    "frame": ("", "condition", "exception", "time"),
    "figure": ("", "case"),
    "intent": (
        *("claim", "value", "list", "show", "absent", "safe", "risky", "risks"),
        *("against", "for", "uneven", "even", "cannot"),
    ),
}
MAX_TAGGED_TOKENS = 256
WORD = re.compile(r"\w+|[^\w\s]")
