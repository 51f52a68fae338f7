"""A whole claim or question: its parts, and a rule for each."""

import re
from dataclasses import replace

from verify_tui.chain import CannotDraft
from verify_tui.schema import InputError

from ..rules import parse_rule
from ..rules import tree as t
from ..translation import EITHER_WAY, Reading, Translation
from ..wording import listed
from .clauses import Clauses, in_each_trace
from .conditions import ERROR, ERROR_SIGNS
from .manner import AUXILIARY
from .measures import METRIC, statistic, superlative
from .names import Vocabulary
from .paraphrases import paraphrase
from .phrases import Phrases
from .subjects import CACHE, DATABASE
from .text import SPACE, normalise

MAX_WORDS = 60
MAX_CHARACTERS = 1000
_PREAMBLE = r"^(?:please )?(?:(?:check|verify|confirm|ensure|assert|make sure)(?: that| whether| if)? |is it (?:true|the case) that |i (?:expect|think) (?:that )?)"  # noqa: E501
_DATA = r"(?:this|the|these|that|our) (?:whole |entire )?(?:traces?|file|export|data|capture|run|system)"
_HERE = rf"(?:(?:anywhere )?(?:in|across|throughout|during|within) {_DATA}|across all traces|here)"
_EACH = r"(?:(?:in|for|on) (?:every|each|all(?: of)?(?: the)?) (?:traces?|requests?)|per (?:trace|request))"
_ANY = r"in (?:any|some|at least 1|a) trace"
_JOINT = re.compile(r" (, and|, but|; and|and|but|while|whereas|,|;) ")
_NEGATIVE = re.compile(r"\b(?:no|not|never|none|nothing|neither|without|only)\b")
_HINTS = (
    (r"\b(slow|fast|quick)(ly)?\b|too long", "Supply a limit, as in “payment took under 250 ms”."),
    (r"\bretr(y|ie)", "Supply a count, as in “Charge is called at most once per trace”."),
    (r"\b(why|because|cause[sd]?|due to)\b", "Spans do not say why. Supply a claim such as “payment failed first”."),
    (r"\btrace (0x)?[0-9a-f]{6,}", "Leave the trace id out of the claim, and supply it with --trace."),
    (r"", "Supply a rule, or a claim about errors, durations, counts, order or calls: “checkout calls payment”."),
)  # fmt: skip


def translate(claim: str, vocabulary: Vocabulary) -> list[Translation]:
    """One translation for each part of the claim. Raises CannotDraft unless all of it has a rule."""
    claim = claim.strip()
    if not vocabulary.index.spans:
        raise CannotDraft("The sources hold no spans. Supply a trace export.")
    if re.match(r"[a-z0-9. ]*\(*\s*\{", claim) and not re.search(r"\S/\{", claim.partition("}")[0]):
        return [_typed_rule(claim, vocabulary)]
    if len(claim) > MAX_CHARACTERS or len(claim.split()) > MAX_WORDS:
        raise CannotDraft(f"The claim is too long to read. Supply one of at most {MAX_WORDS} words.")
    text = normalise(claim)
    for guess in (False, True):
        reader = _Reader(Phrases(vocabulary, guess))
        reworded = paraphrase(_statement(text))
        if parts := reader.parts(text) or (reworded != _statement(text) and reader.parts(reworded)):
            return [_finish(found, claim if len(parts) == 1 else words) for words, found in parts]
        for typed, names in reader.phrases.ambiguous.items():
            options = listed([name.label for name in names])
            raise CannotDraft(f"“{typed}” could mean any of {options}. Supply the full name.")
    hint = next(hint for pattern, hint in _HINTS if re.search(pattern, text))
    unread = reader.unread.replace(SPACE, " ") if reader.unread in text and reader.unread != text else claim
    raise CannotDraft(f"No rule says all of “{unread}”. {hint} The services here: {listed(vocabulary.services)}.")


def _typed_rule(claim: str, vocabulary: Vocabulary) -> Translation:
    try:
        rule = parse_rule(claim)
    except InputError as error:
        raise CannotDraft(f"{error} Supply a rule such as: never {{ status = error }}") from None
    named = [
        node.value
        for node in t.nodes(rule)
        if isinstance(node, t.Compare) and (node.field, node.op) == (t.SERVICE, "=")
    ]
    doubts = tuple(f"No service is called “{name}”." for name in named if name not in vocabulary.services)
    return Translation(rule, "the selected spans", doubts=doubts, claim=claim)


def _finish(found: Translation, claim: str) -> Translation:
    """Add the readings in which a span can fail without an error status, and a cache is not a database."""
    wider = t.substitute(found.rule, {ERROR: ERROR_SIGNS, replace(ERROR, op="!="): t.Not(ERROR_SIGNS)})
    rivals = found.rivals
    if wider != found.rule and not re.search(r"\b(status|marked|flagged)\b", claim.casefold()):
        unsettles = EITHER_WAY if isinstance(wider, t.Exists | t.Never | t.All | t.Each) else ()
        rivals += (Reading(wider, "exceptions, 5xx responses and error tags on spans with no error status", unsettles),)
    stores = t.substitute(found.rule, {DATABASE: t.all_of(DATABASE, t.Not(CACHE))})
    if stores != found.rule:
        rivals += (Reading(stores, "databases other than caches"),)
    return replace(found, rivals=rivals, claim=claim.replace(SPACE, " ").replace(" 's", "'s"))


class _Reader:
    def __init__(self, phrases: Phrases) -> None:
        self.phrases = phrases
        self.clauses = Clauses(phrases)
        self.unread = ""

    def parts(self, text: str) -> list[tuple[str, Translation]] | None:
        self.unread = text
        text = re.sub(_PREAMBLE, "", text)
        if whole := self._sentence(text):
            return [(text, whole[1])]
        if found := self._fragment(text):
            return [(text, found)]
        # A question's auxiliary, and a leading "in every trace", govern all of its parts.
        frame = re.match(rf"(?:{_EACH}|{_HERE})(?: ,)? ", text)
        prefix = frame[0] if frame else ""
        if re.search(rf" {_EACH}$", text) and not re.search(rf"{_EACH} .* {_EACH}$", text):
            return None  # at the end, it may govern one part or all
        pieces = _JOINT.split(re.sub(r"(?<!\S)both (?=.+ and )", "", _statement(text.removeprefix(prefix))))
        return self._compound(prefix, pieces)

    def _compound(self, prefix: str, pieces: list[str]) -> list[tuple[str, Translation]] | None:
        """`pieces` alternates words and joints."""
        parts: list[tuple[str, Translation]] = []
        waiting: list[str] = []  # subjects whose verb is still to come: "payment and email failed"
        last: tuple[str, str] | None = None  # the subject and the whole of the clause before
        at = 0
        while at < len(pieces):
            options = [
                (end, words)
                for end in range(len(pieces), at, -2)
                for words in self._completions(" ".join(pieces[at:end]), None if waiting else last)
            ]
            read = next(((end, words, it) for end, words in options if (it := self._sentence(prefix + words))), None)
            if read is None:
                if not self.phrases.subject(pieces[at]) or at + 1 == len(pieces):
                    self.unread = pieces[at] if parts else self.unread
                    return None
                waiting.append(pieces[at])
                at += 2
                continue
            end, words, (subject, found) = read
            for other in waiting:
                shared = other + words.removeprefix(subject)
                again = self._sentence(prefix + shared) if subject and words.startswith(subject) else None
                together = isinstance(found.rule, t.Bound) and not re.search(r"\b(each|both)\b", words)
                if not again or together or self._is_quantified(waiting[0]) != self._is_quantified(subject):
                    return None  # "a and b have 2 errors" may be each or together, and "no a and b" is unclear
                parts.append((prefix + shared, again[1]))
            parts.append((prefix + words, found))
            waiting, last, at = [], (subject, words), end + 1
        return None if any(t.is_question(found.rule) for _, found in parts) else parts

    def _is_quantified(self, words: str) -> bool:
        subject = self.phrases.subject(words)
        return bool(subject and subject.quantifier not in (None, "all"))

    def _completions(self, words: str, last: tuple[str, str] | None) -> list[str]:
        """The words as they stand, then with what they may leave out from the clause before."""
        words = re.sub(r"^(?:also|both) ", "", words)
        if last is None:
            return [words]
        subject, clause = last
        rest = clause.removeprefix(subject).split()
        options = [words]
        if self._is_quantified(subject):
            return options
        negative = bool(_NEGATIVE.search(clause))
        if subject and not negative and (echo := re.fullmatch(rf"(.+) (?:{AUXILIARY})( not| too)", words)):
            options.append(f"{echo[1]}{' not' * (echo[2] == ' not')} {' '.join(rest)}")
        if subject:
            options.append(f"{subject} {words}")
        denied, tail = words.startswith(("not ", "never ")), re.sub(r"^(?:not|never) ", "", words)
        for kept in range(len(rest) - 1, 0, -1):
            head, dropped = " ".join(rest[:kept]), " ".join(rest[kept:])
            alike = bool(self.phrases.subject(dropped)) == bool(self.phrases.subject(tail))
            if alike and not _NEGATIVE.search(head) and not self.phrases.subject(f"{rest[kept - 1]} {dropped}"):
                options.append(f"{subject} {'never ' * denied}{head} {tail}".strip())
        return options

    def _sentence(self, text: str) -> tuple[str, Translation] | None:
        text = re.sub(rf"^{_HERE}(?: ,)? | {_HERE}\b(?! '?s\b)", "", text)
        if match := re.fullmatch(rf"{_EACH}(?: ,)? (.+)|(.+) {_EACH}", text):
            inner = self._sentence(match[1] or match[2])
            if inner and match[2] and re.search(r"\bnot\b", text) and isinstance(inner[1].rule, t.Never):
                return None  # "does not run in every trace" may mean in none, or in only some
            found = inner and in_each_trace(inner[1])
            return (inner[0], found) if inner and found else None
        if match := re.fullmatch(rf"{_ANY}(?: ,)? (.+)|(.+) {_ANY}", text):
            inner = self._sentence(match[1] or match[2])
            clear = inner and isinstance(
                inner[1].rule, t.Never if "in any" in text and _NEGATIVE.search(text) else t.Exists
            )
            return inner if clear else None
        if found := statistic(text, self.phrases) or superlative(text, self.phrases) or self._question(text):
            return "", found
        text = _statement(text)
        if found := statistic(text, self.phrases) or superlative(text, self.phrases):
            return "", found
        if metric := re.fullmatch(rf"(?:the )?{METRIC} (?:of|for) (.+)|(.+?)(?: 's)? {METRIC} (.+)", text):
            read = self.clauses.read(metric[1] or f"{metric[2]} {metric[3]}")
            if read and any(isinstance(node, t.Duration) for node in t.nodes(read[1].rule)):
                return "", read[1]
        return self.clauses.read(text)

    def _fragment(self, text: str) -> Translation | None:
        """A claim with no verb: "no errors in payment", "any timeouts?"."""
        text = re.sub(rf" {_HERE}$", "", text)
        subject = self.phrases.subject(text)
        return self.clauses.existence(text) if subject and subject.quantifier and subject.kind != "unknown" else None

    def _question(self, text: str) -> Translation | None:
        """A question for a number is the statement with "how many" in the number's place."""
        listing = re.match(r"(?:which|what|who|whom|list(?: the| all)?)\b", text)
        if listing:
            text = re.sub(r"^(?:whom?|what(?= (?:does|did|calls|called)\b))", "which services", text)
            text = re.sub(r"^what(?= (?:failed|errored|timed|went)\b)", "which spans", text)
            text = re.sub(r"^(?:which|what|list(?: the| all)?)", "how many", text)
        if not text.startswith("how many "):
            return None
        options = [text, f"there {re.sub(r' (?:is|are|was|were)(?: there)?', '', text)}"]
        if moved := re.fullmatch(rf"(how many .+?) (?:{AUXILIARY}) (.+?)( to .+)?", text):
            options.insert(0, f"{moved[2]} {moved[1]}{moved[3] or ''}")
        for words in options:
            read = self.clauses.read(words)
            if read and isinstance(rule := read[1].rule, t.Count):
                if not listing:
                    return read[1]
                if not rule.without:
                    return replace(read[1], rule=t.Listing(rule.group, rule.spans), rivals=())
        return None


def _statement(text: str) -> str:
    """A yes/no question is the claim "yes". Its auxiliary can go, since tense plays no part."""
    return re.sub(rf"^(?:{AUXILIARY}) (?!not\b)", "", text)
