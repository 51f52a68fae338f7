"""A whole claim or question: its parts, and a rule for each."""

import re
from dataclasses import replace

from verify_tui.chain import CannotDraft

from ..rules import tree as t
from ..translation import EITHER_WAY, Reading, Translation
from ..wording import listed
from .casual import plainly
from .chinese import gloss, in_english, is_chinese
from .clauses import Clauses, in_each_trace
from .conditions import ERROR, ERROR_SIGNS
from .details import about_details
from .flows import with_whole_trace
from .logs import about_logs
from .manner import AUXILIARY, Manner, tails
from .measures import METRIC, statistic, superlative
from .names import Vocabulary
from .paraphrases import paraphrase
from .phrases import Phrases
from .scope import scoped, take_scope
from .sequence import APART, RUN, TOGETHER
from .subjects import CACHE, DATABASE
from .technologies import technology
from .text import SPACE, normalise, splits
from .unordered import sentences

MAX_WORDS = 60
MAX_CHARACTERS = 1000
PREAMBLE = r"^(?:please )?(?:(?:check|verify|confirm|ensure|assert|make sure)(?: that| whether| if)? |is it (?:true|the case) that |i (?:expect|think) (?:that )?)"  # noqa: E501
_DATA = r"(?:this|the|these|that|our) (?:whole |entire )?(?:traces?|file|export|data|capture|run|system)"
_HERE = rf"(?:(?:anywhere )?(?:in|across|throughout|during|within) {_DATA}|across all traces|here)"
_EACH = r"(?:(?:in|for|on) (?:every|each|all(?: of)?(?: the)?) (?:traces?|requests?)|per (?:trace|request))"
_ANY = r"in (?:any|some|at least 1|a) trace"
_JOINT = re.compile(r" (, and|, but|; and|and|but|while|whereas|,|;) ")
_NEGATIVE = re.compile(r"\b(?:no|not|never|none|nothing|neither|without|only)\b")
_PAIR = re.compile(
    rf"(?:(?P<caller>.+) call(?:s|ed)? (?!to ))?(?P<a>.+) and (?P<b>.+?) (?:(?:{AUXILIARY}) )*(?P<no>not |never )?"
    rf"(?:(?:{RUN}) )?(?:{TOGETHER}|(?P<apart>{APART}))"
)
_HINTS = (
    (r"\b(slow|fast|quick)(ly)?\b|too long", "Supply a limit, as in “payment took under 250 ms”."),
    (r"\b(why|because|cause[sd]?|due to)\b", "Spans do not say why. Supply a claim such as “payment failed first”."),
    (r"", "Supply a rule, or a claim about errors, durations, counts, order or calls: “checkout calls payment”."),
)  # fmt: skip


def translate(claim: str, vocabulary: Vocabulary) -> list[Translation]:
    """One translation for each part of the claim. Raises CannotDraft unless all of it has a rule."""
    claim = claim.strip()
    # Chinese has no spaces, so its words are counted once they are told apart.
    if (
        len(claim) > MAX_CHARACTERS
        or len((gloss(claim, vocabulary) if is_chinese(claim) else claim).split()) > MAX_WORDS
    ):
        raise CannotDraft(f"The claim is too long to read. Supply one of at most {MAX_WORDS} words.")
    english = in_english(claim, vocabulary) if is_chinese(claim) else claim
    rest, traces, session = take_scope(english, vocabulary)
    text = normalise(rest)
    plain = plainly(text, vocabulary)
    wordings = dict.fromkeys((text, paraphrase(_statement(text)), plain, paraphrase(_statement(plain))))
    frame = f"in traces {', '.join(traces)}, " if traces else "in this session, " * (rest != english)
    bags = (normalise(take_scope(gloss(claim, vocabulary), vocabulary)[0]),) if english != claim else (text, plain)
    for loose, guess in ((False, False), (True, False), (True, True)):
        reader = _Reader(Phrases(vocabulary, guess, loose))
        parts = next(filter(None, map(reader.parts, wordings)), None)
        unread = reader.unread
        if not parts and loose:
            parts = next(filter(None, map(reader.word_by_word, dict.fromkeys(bags))), None)
        parts = [(words, with_whole_trace(found, reader.phrases.flows, claim)) for words, found in parts or ()]
        if len(parts) == 1:
            return [scoped(_finish(parts[0][1], claim, english), traces, session)]
        if parts:
            found = (replace(_finish(found, frame + words, words), whole=claim) for words, found in parts)
            return [scoped(part, traces, session) for part in found]
        for typed, names in reader.phrases.ambiguous.items() if loose else ():
            options = listed([name.label for name in names])
            raise CannotDraft(f"“{typed}” could mean any of {options}. Supply the full name.")
    hint = next(hint for pattern, hint in _HINTS if re.search(pattern, text))
    partly = unread in text and unread != text and english == claim
    unread = unread.replace(SPACE, " ") if partly else claim
    raise CannotDraft(f"No rule says all of “{unread}”. {hint} The services here: {listed(vocabulary.services)}.")


def _finish(found: Translation, claim: str, english: str) -> Translation:
    """Add the readings in which a span can fail without an error status, and a cache is not a database."""
    wider = t.substitute(found.rule, {ERROR: ERROR_SIGNS, replace(ERROR, op="!="): t.Not(ERROR_SIGNS)})
    rivals = found.rivals
    if wider != found.rule and not re.search(r"\b(status|marked|flagged)\b", english.casefold()):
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
        text = re.sub(PREAMBLE, "", text)
        if whole := self._sentence(text):
            return [(text, whole[1])]
        if pair := _PAIR.fullmatch(_statement(text)):
            return self._pair(pair)
        if found := self._fragment(text):
            return [(text, found)]
        if re.search(r"\b(?:limited|confined) to \S+ (?:and|,) | (?:and|but|[,;]) .*\b(?:else|other)\b", text):
            return None  # such a list is one set, and "else" leaves out what came before
        # A question's auxiliary, and a leading "in every trace", govern all of its parts.
        frame = re.match(rf"(?:{_EACH}|{_HERE})(?: ,)? ", text)
        prefix = frame[0] if frame else ""
        if re.search(rf" {_EACH}$", text) and not re.search(rf"{_EACH} .* {_EACH}$", text):
            return None  # at the end, it may govern one part or all
        pieces = _JOINT.split(re.sub(r"(?<!\S)both (?=.+ and )", "", _statement(text.removeprefix(prefix))))
        return self._compound(prefix, pieces)

    def word_by_word(self, text: str) -> list[tuple[str, Translation]] | None:
        """The fallback, in which word order matters only where it tells who does what to whom."""
        ways = (sentences(text, self.phrases, names_first) for names_first in (True, False))
        return next((parts for way in ways if way and (parts := self._restated(way))), None)

    def _restated(self, texts: list[str]) -> list[tuple[str, Translation]] | None:
        parts = []
        for text in texts:
            read = self._sentence(text)
            if not read:
                return None
            words = re.sub("[‹›]", "", text).replace(SPACE, " ")
            reading = f"The claim was read word by word, as “{words}”."
            parts.append((words, replace(read[1], assumptions=(*read[1].assumptions, reading))))
        return parts

    def _pair(self, pair: re.Match[str]) -> list[tuple[str, Translation]] | None:
        """ "A and B run in parallel" is one claim about the two, and must not be shared out between them."""
        if pair["caller"] and pair["no"]:
            return None
        denied = "never " if bool(pair["apart"]) != bool(pair["no"]) else ""
        texts = [f"{pair['caller']} calls {pair[side]}" for side in "ab" if pair["caller"]]
        texts.append(f"{pair['a']} {denied}overlaps {pair['b']}")
        parts = [(words, read[1]) for words in texts if (read := self._sentence(words))]
        return parts if len(parts) == len(texts) else None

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
            if read is None and not waiting and (found := self._said_alone(prefix + pieces[at])):
                # In "mysql is clean, no errors" they are mysql's. After "and" they may be anyone's.
                owner = self._unquantified(last[0]) if last else ""
                own = owner and self._sentence(f"{prefix}{owner} has {pieces[at]}")
                if own and last and owner == last[0] and pieces[at - 1] == ",":
                    found = own[1]
                elif own:
                    found = replace(found, rivals=(*found.rivals, Reading(own[1].rule, f"{own[0]} alone")))
                read = at + 1, pieces[at], ("", found)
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

    def _said_alone(self, words: str) -> Translation | None:
        """ "No errors" is a whole claim among others, where "no payment" may still be waiting for its verb."""
        subject = self.phrases.subject(words)
        return self._fragment(words) if subject and (subject.filtered or subject.kind == "services") else None

    def _is_quantified(self, words: str) -> bool:
        subject = self.phrases.subject(words)
        return bool(subject and subject.quantifier not in (None, "all"))

    def _unquantified(self, words: str) -> str:
        """A quantity stays in its own clause: "no span failed, 0 errors" does not say "no span has 0 errors"."""
        if not self._is_quantified(words):
            return words
        bare = (rest for _, rest in splits(words) if (it := self.phrases.subject(rest)) and not it.quantifier)
        return "" if words.startswith("neither ") else next(bare, "")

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
        others = (self.phrases.plain(word) for word in rest if not technology(word))
        if subject and not any(other and not other.vague for other in others):  # "it" can only be the subject
            words = re.sub(r"^(?:it|they) ", "", words)
        negative = bool(_NEGATIVE.search(clause))
        if subject and not negative and (echo := re.fullmatch(rf"(.+) (?:{AUXILIARY})( not| too)", words)):
            options.append(f"{echo[1]}{' not' * (echo[2] == ' not')} {' '.join(rest)}")
        if subject and negative and (echo := re.fullmatch(rf"(.+) (?:{AUXILIARY}) (?:neither|not either)", words)):
            options.append(f"{echo[1]} {' '.join(rest)}")
        if subject:
            options.append(f"{subject} {words}")
        if re.search(r"\bonly\b|^(?:all|every|each)\b.* (?:in|from) ", clause):
            return options  # the list after these is one set, and is not to be shared out
        denied, tail = words.startswith(("not ", "never ")), re.sub(r"^(?:not|never) ", "", words)
        for kept in range(len(rest) - 1, 0, -1):
            head, dropped = " ".join(rest[:kept]), " ".join(rest[kept:])
            alike = bool(self.phrases.subject(dropped)) == bool(self.phrases.subject(tail))
            if alike and not _NEGATIVE.search(head) and not self.phrases.subject(f"{rest[kept - 1]} {dropped}"):
                options.append(f"{subject} {'never ' * denied}{head} {tail}".strip())
        return options

    def _sentence(self, text: str) -> tuple[str, Translation] | None:
        read = self._read(text)
        return None if read and _is_impossible(read[1].rule) else read

    def _read(self, text: str) -> tuple[str, Translation] | None:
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
        if found := about_logs(_statement(text), self.phrases):
            return "", found
        if found := statistic(text, self.phrases) or superlative(text, self.phrases) or self._question(text):
            return "", found
        text = _statement(text)
        if found := statistic(text, self.phrases) or superlative(text, self.phrases):
            return "", found
        if metric := re.fullmatch(rf"(?:the )?{METRIC} (?:of|for) (.+)|(.+?)(?: 's)? {METRIC} (.+)", text):
            read = self.clauses.read(metric[1] or f"{metric[2]} {metric[3]}")
            if read and any(isinstance(node, t.Duration) for node in t.nodes(read[1].rule)):
                return "", read[1]
        if self.phrases.loose and (found := about_details(text, self.phrases)):
            return "", found
        return self.clauses.read(text) or (self.clauses.as_work(text) if self.phrases.loose else None)

    def _fragment(self, text: str) -> Translation | None:
        """A claim with no verb: "no errors in payment", "any timeouts?"."""
        text = re.sub(rf" {_HERE}$", "", text)
        subject = next(filter(None, (self.phrases.subject(words) for _, words in tails(Manner(), text))), None)
        return self.clauses.existence(text) if subject and subject.quantifier and not subject.vague else None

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


def _is_impossible(rule: t.Rule) -> bool:
    """A span of two services at once is a misreading, and would decide the claim whatever the traces hold."""

    def services(parts: tuple[t.Condition, ...]) -> int:
        return sum(isinstance(part, t.Compare) and (part.field, part.op) == (t.SERVICE, "=") for part in parts)

    return any(isinstance(node, t.And) and services(node.parts) > 1 for node in t.nodes(rule))


def _statement(text: str) -> str:
    """A yes/no question is the claim "yes". Its auxiliary can go, since tense plays no part."""
    return re.sub(rf"^(?:{AUXILIARY}) (?!not\b)", "", text)
