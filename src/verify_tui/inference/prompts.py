"""How the checker is asked. Training and inference must agree on this to the letter."""

LABELS = ("yes", "no", "maybe")  # supported, contradicted, not addressed
NO_ANSWER = "none"
MAX_CHECKER_TOKENS = 768


def checker_prompt(text: str, claim: str) -> str:
    return f"Premise: {text} Hypothesis: {claim} True? yes, no or maybe"


def answer_prompt(text: str, question: str) -> str:
    return f"Text: {text} Question: {question} Answer from the text, or none"
