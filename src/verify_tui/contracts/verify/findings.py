"""The deciding step: other witnesses read the passages against the claim, and all the readings are weighed."""

import re
from dataclasses import dataclass, field

from verify_tui.chain import BELOW_HIGH, failed, passed
from verify_tui.inference import Reading
from verify_tui.inference.calibration import combine, logs
from verify_tui.schema import Check, Draft, Evidence, Finding

from ..assertions import Holds
from ..case import Case
from ..coverage import UNSETTLED, side_of
from ..witnesses import ANALYST, CHECKER, CODE, PROVISIONS, SECOND_READER
from ..witnesses.echoes import misquoted
from ..witnesses.excerpts import excerpt
from ..witnesses.judge import in_the_texts_words, worked_out
from ..witnesses.provisions import MODALS, compared, provisions_in
from ..witnesses.workings import with_workings

FINDINGS: tuple[Finding, ...] = ("supported", "contradicted", "not_addressed")
DOUBTFUL = 0.62  # a playbook's result goes to the second reader under this
_SURE = 0.8
_BEYOND_DOUBT = 0.9
_REVERSES = 0.6  # where one reader says yes and the other no with less than this, each is right about half the time
_DENIED = 0.15  # a reader who gives a finding less than this denies it
# Missing a clause costs more than pointing at one in vain: 0.37 counts as even, and a sure absence needs under 0.07.
_LEAN_TO_PRESENT = 0.7
_MAY_SOMETIMES = re.compile(r"(?i)\b(?:may|can)\b(?! not).*\b(?:some|certain|limited) (?:circumstance|case|situation)")
_CARVES_OUT = re.compile(r"(?i)\b(?:except|save|other than)\b(?![^.;]*\b(?:consent|approv|permi[st]|authori[sz]))")
_ANSWERS = {"supported": "yes", "contradicted": "no", "not_addressed": "not addressed"}


@dataclass
class Testimony:
    """`kind` names the weights for `signals`. `readings` holds those of the witnesses that tested the step."""

    kind: str
    signals: dict[str, list[float]]
    readings: dict[str, Reading] = field(default_factory=dict)
    remarks: dict[str, tuple[Finding, str]] = field(default_factory=dict)  # of witnesses that give no probability
    is_doubtful: bool = False
    barred: dict[Finding, Finding] = field(default_factory=dict)  # as in Basis


def testimony(case: Case, said: Holds) -> Testimony:
    heard = Testimony(said.basis.kind, {name: list(values) for name, values in said.basis.signals.items()})
    text = " ".join([excerpt(case, said.claim, said.basis.passages), *said.basis.given])
    claim = case.worded_for(said.claim, case.contract_of(said.basis.passages[0].clause), text)
    text = worked_out(text, said.basis.worked, claim)
    if said.basis.kind in ("statement", "presence", "closed"):
        second = _read_again(case, text, claim)
        if second and second.finding == "supported":
            second = _as_corrected(case, said, text, claim) or second
        heard.kind = "statement" if second else "statement, one reader"
        if second:
            heard.readings[SECOND_READER] = second
            # Comparing figures is a reader's weak side. There it can unsettle what code found, but not reverse it.
            is_overruled = _rests_on_figures(said) and not said.basis.signals["figures"][FINDINGS.index(second.finding)]
            heard.signals["second reader"] = logs(said.basis.reading if is_overruled else second)
        _compare_provisions(case, said, claim, text, heard)
        if said.basis.reading.finding == "not_addressed" and _names_a_stranger(case, said, claim):
            heard.barred["supported"] = "not_addressed"
    elif said.basis.kind != "Chinese":
        [first] = case.models.read([(case.text_of([one.clause for one in said.basis.passages]), said.claim)])
        heard.signals["checker"] = logs(first) if first else [0, 0, 0]
        heard.readings |= {CHECKER: first} if first else {}
        both = _as_asked(said, combine(said.basis.kind, heard.signals))
        is_doubtful = max(both) < DOUBTFUL or (first and _as_asked(said, first).of(both.finding) < _DENIED)
        # What a project's own check means lies in its rulings, which the second reader never sees.
        is_doubtful = is_doubtful and said.basis.kind != "project"
        if is_doubtful and (second := case.models.read_again(excerpt(case, claim, said.basis.passages[:2]), claim)):
            heard.readings[SECOND_READER], heard.is_doubtful = second, True
            # It does not know how a playbook's labels are meant, so it counts only to bear out a sure checker.
            if first and min(max(first), second.of(first.finding)) > _BEYOND_DOUBT:
                heard.signals["checker"] = [sum(pair) for pair in zip(logs(first), logs(second), strict=True)]
    return heard


def _names_a_stranger(case: Case, said: Holds, claim: str) -> bool:
    """A reader can take any clause for a name that it does not know, such as "the Orchid rule"."""
    text = case.contract_of(said.basis.passages[0].clause).document.text.casefold()
    return any(
        name.casefold().removesuffix("s") not in text for name in re.findall(r"(?<=[a-z] )[A-Z][a-z]{2,}", claim)
    )


def _read_again(case: Case, text: str, claim: str) -> Reading | None:
    claim = in_the_texts_words(claim, text)[0]
    return case.models.read_again(with_workings(text, claim), claim)


def _as_corrected(case: Case, said: Holds, text: str, claim: str) -> Reading | None:
    """A reader may pass a figure unseen that is misquoted or past a limit. Accepting the text's own confirms that."""
    misquotations = () if claim.endswith("?") else said.basis.compared
    wrong = [
        (one.bound.quantity, one.actual) for one in misquotations if one.holds is False and one.bound.operator == "="
    ]
    if (tested := said.basis.tested) and tested.holds is False and tested.bound.operator in ("<=", ">="):
        wrong.append((tested.actual, tested.bound.quantity))
    if len(wrong) != 1 or wrong[0][0].text not in claim:
        return None
    reading = _read_again(case, text, claim.replace(wrong[0][0].text, str(wrong[0][1])))
    return Reading(reading.contradicted, reading.supported, reading.not_addressed) if reading else None


def _compare_provisions(case: Case, said: Holds, claim: str, text: str, heard: Testimony) -> None:
    parties = case.contract_of(said.basis.passages[0].clause).parties
    claimed = provisions_in(case.models, claim)
    stated = [one for passage in said.basis.passages[:3] for one in provisions_in(case.models, passage.sentence)]
    found = compared(claimed[-1], stated, parties) if claimed else None
    heard.signals["provisions"] = (
        [float(bool(found) and found[0] == finding) for finding in FINDINGS] if found else [0, 0, 0]
    )
    if found and found[1].party:
        heard.remarks[PROVISIONS] = (
            found[0],
            f"{found[1].party.text} {MODALS[found[1].kind]} {found[1].action.text[:90]}",
        )
    if fault := misquoted(claim, text, parties):
        heard.remarks[CODE] = "contradicted", fault.rstrip(".")


def _as_asked(said: Holds, reading: Reading) -> Reading:
    """A kind of clause is there or it is not: a contract that rules it out has none."""
    if said.basis.kind == "closed":
        return Reading(reading.supported, 1 - reading.supported, 0.0)
    if said.basis.kind not in ("clause", "presence"):
        return reading
    present = reading.supported ** (_LEAN_TO_PRESENT if said.basis.kind == "clause" else 1)
    return Reading(present, 0.0, 1 - present)


def weighed(said: Holds, heard: Testimony) -> Reading:
    own = said.basis.reading if said.basis.kind == "Chinese" else combine(heard.kind, heard.signals)
    shares = dict(zip(FINDINGS, own, strict=True))
    barred = {**heard.barred, **said.basis.barred}
    if CODE in heard.remarks:
        barred.setdefault("supported", "contradicted")
    for finding in FINDINGS:
        if heir := barred.get(finding):
            shares[heir] += shares[finding]
            shares[finding] = 0.0
    return _as_asked(said, Reading(*shares.values()))


def check_finding(case: Case, draft: Draft, said: Holds) -> Check:
    heard = testimony(case, said)
    reading = weighed(said, heard)
    if heard.kind == "statement, one reader":
        case.note_one_reader()
    views = {name: _as_asked(said, one) for name, one in heard.readings.items()}
    found = [_reported(case, said, name, one.finding, f"{max(one):.2f}") for name, one in views.items()]
    found += [_reported(case, said, name, *remark) for name, remark in heard.remarks.items()]
    agreeing = [one.finding == said.finding for one in views.values()] + [
        own == said.finding for own, _ in heard.remarks.values()
    ]
    agreeing.append(said.basis.reading.finding == said.finding)
    is_disputed = not all(agreeing) or not said.may_be_high or heard.is_doubtful
    method = "read the passages against the claim, and weighed all the readings"
    witness = " and ".join([*views, *heard.remarks])
    probability = min(reading.of(said.finding), BELOW_HIGH if is_disputed else 0.99)
    if draft.proposed_by == ANALYST:  # a ruling on the same text outranks the models
        probability = max(probability, BELOW_HIGH)
    elif reading.finding != said.finding or probability < said.least:
        detail = f"Taken together, the readings say {_ANSWERS[reading.finding]} ({max(reading):.2f})."
        return failed("fact", method, " ".join([detail, *(one.content for one in found)])).but(witness=witness)
    elif _is_denied(said, heard, views) or _leaves_room(said):
        probability = min(probability, UNSETTLED)
    detail = "The witnesses agree." if all(agreeing) else "The witnesses disagree."
    return passed("fact", method, detail if witness else "No other witness tested it.", probability).but(
        witness=witness, found=found
    )


def _rests_on_figures(said: Holds) -> bool:
    return any(said.basis.signals.get("figures", ()))


def _leaves_room(said: Holds) -> bool:
    """A ban with an exception does not rule out that a thing is allowed in some cases."""
    is_ruled_out = said.finding == "contradicted" and _MAY_SOMETIMES.search(said.claim)
    return bool(is_ruled_out and _CARVES_OUT.search(said.basis.passages[0].sentence))


def _is_denied(said: Holds, heard: Testimony, views: dict[str, Reading]) -> bool:
    """A finding does not stand if every reader denies it, or it is a toss-up between them."""
    if not views or CODE in heard.remarks:
        return False
    if _rests_on_figures(said):
        return all(one.finding not in (said.finding, "not_addressed") and max(one) > _SURE for one in views.values())
    is_reversed = said.basis.kind == "statement" and {said.finding, said.basis.reading.finding} == set(FINDINGS[:2])
    return all(one.of(said.finding) < (_REVERSES if is_reversed else _DENIED) for one in views.values())


def _reported(case: Case, said: Holds, witness: str, finding: Finding, detail: str) -> Evidence:
    content = (
        f"{witness.capitalize()}, on {case.name_of(said.basis.passages[0].clause)}: {_ANSWERS[finding]} ({detail})."
    )
    if finding != said.finding:
        return case.computed("reading", content).but(note="outweighed by the other readings")
    return case.computed("reading", content, side_of(finding, said.turned))
