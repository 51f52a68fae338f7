"""Fit the weights that turn the witnesses' readings into probabilities, and write models/shipped/calibration.json.

    python models/training/calibrate.py playbooks SCRATCH HELD_OUT.json    # from train_checker.py --hold-out 0
    python models/training/calibrate.py KIND DATA

A KIND is claims, prose, values, provisions, bindings, chinese, translations or diagnoses.
Each runs the app's own chains on labelled examples that the models were not trained on.
"""

import json
import pickle
import sys
from itertools import compress, permutations
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))
import diagnosis
import planted_faults
import planted_incidents
import playbooks as playbook_scores
import provision_lists
import trace_claims
import typed_claims
from build_examples import blocks_of
from build_provisions import is_held_out, provision_rows
from common import scratch_workspace
from fitting import fit, fit_likelihood
from labelled import records

from verify_tui.contracts.assertions import Answers, Holds, Lists, NoAnswer, NothingElse, Says
from verify_tui.contracts.plans import Ask, drafters_for, steps, value
from verify_tui.contracts.playbooks import load_playbook
from verify_tui.contracts.text.words import keywords
from verify_tui.contracts.verify import ContractGrounds, findings, readings
from verify_tui.contracts.verify.bindings import binding_clues
from verify_tui.contracts.verify.prose import Prose
from verify_tui.contracts.verify.search import search_clues
from verify_tui.contracts.witnesses import chinese as by_code
from verify_tui.contracts.witnesses.excerpts import focus_at
from verify_tui.contracts.witnesses.provisions import provisions_in
from verify_tui.contracts.witnesses.retrieval import retrieve
from verify_tui.incidents.data import Export
from verify_tui.incidents.reviews.diagnosis.causes import Examination, is_suspect
from verify_tui.incidents.reviews.diagnosis.findings import fault_clues
from verify_tui.incidents.reviews.diagnosis.plan import ranking_of
from verify_tui.incidents.verify import translated
from verify_tui.inference.calibration import logs
from verify_tui.inference.prompts import WORD
from verify_tui.schema import Drafted, Report
from verify_tui.workspace.run import perform, question_of

FINDINGS = {"pass": "supported", "fail": "contradicted", "uncertain": "not_addressed"}
TUNING = (
    "other_tuning",
    "other_studied",
    "held_out",
    "terms_of_service",
    "clauses_tuning",
    "drafting_tuning",
    "exceptions_tuning",
)
PLANTED = 0.2  # the weight of a planted exception or fault, as these sets have far more of them than of real ones
TRACE_TUNING = ("questions_tuning", "questions_studied", "expectations_tuning")
EASY = 0.4  # the weight of a plain yes/no claim, which a wrong reading gets right half the time
VALUE_CONTRACTS = 50
VALUE_CHECKS = ("parties", "agreement-date", "effective-date", "renewal-term", "governing-law")


def without(name, examples):
    return [({key: one for key, one in given.items() if key != name}, label) for given, label in examples]


def chain(workspace, case, ask):
    """Every assertion that a plan made, failed drafts too, and the outcome."""
    job = workspace.contract_job(ask.text, case, drafters_for(case, ask), ContractGrounds(case, ask.text))
    events = list(perform(job, question_of(job, workspace.project), workspace))
    return [event.draft.assertion for event in events if isinstance(event, Drafted)], events[-1].outcome


def first(kind, assertions):
    return next((one for one in assertions if isinstance(one, kind)), None)


def every_answer(case, question, said):
    """Not only those that were drafted, or the fit would depend on the weights that it replaces."""
    if not any(isinstance(one, (Answers, NoAnswer)) for one in said):
        return []
    found = value.candidates(case, question, value.kinds_asked_for(question), retrieve(case, question))
    return [value.answering(case, question, one, []).assertion for one in found if "exact" not in one.clues]


def playbooks(scratch, held_out):
    held = {row["id"]: row["reading"] for row in json.loads(held_out.read_bytes()) if row["id"]}
    for name, kind in (("nda", "finding"), ("commercial", "clause")):
        _, unseen = pickle.loads((scratch / f"{name}-unseen.pickle").read_bytes())
        examples = [
            ({"checker": logs(held[key]), "precedents": logs(words)}, label.finding)
            for check in load_playbook(name).checks
            for number, (_, words, label) in enumerate(unseen[check.id])
            if (key := f"{check.id}/{number}") in held
        ]
        fit(kind, examples)


def claims(data):
    statements, answers, silences, items, searches, undisputed = [], [], [], [], [], []
    counts = {"statement": [], "search": []}
    with scratch_workspace() as workspace:
        for row, document in typed_claims.labelled(workspace, data, *TUNING):
            case = workspace.case([document], [row["party"]] if "party" in row else [])
            said, outcome = chain(workspace, case, Ask(row["claim"]))
            holds, search, listed = (first(kind, said) for kind in (Holds, NothingElse, Lists))
            count = PLANTED if "exception" in row else 1
            # An exception that was never put before the readers counts against the search, and not against them.
            is_seen = holds and any(row.get("exception", "")[:60] in one.clause.body for one in holds.basis.passages)
            is_one_claim = not getattr(outcome, "parts", []) and "answer" not in row
            if is_seen and is_one_claim and holds.basis.kind == "statement":
                heard = findings.testimony(case, holds)
                # Where the deciding words were not found, a reader who guesses the verdict is not right.
                read = " ".join(one.clause.text for one in holds.basis.passages)
                is_found = typed_claims.overlaps(read, row.get("words", ""))
                statements.append((heard.signals, FINDINGS[row["verdict"]] if is_found else "not_addressed"))
                undisputed.append({one.finding for one in heard.readings.values()} == {holds.basis.reading.finding})
                counts["statement"].append(count)
            if holds and search and "answer" not in row:
                words = row.get("words") or row.get("exception") or ""
                is_read = any(typed_claims.overlaps(one.clause.body, words) for one in holds.basis.passages[:1])
                # A search fails its purpose only where what it passed over changes the result.
                is_right = holds.finding == FINDINGS[row["verdict"]] or (is_read and "exception" not in row)
                searches.append((search_clues(case, search), is_right))
                counts["search"].append(count)
            for answer in every_answer(case, row["claim"], said):
                answers.append((readings.answer_clues(case, answer), typed_claims.is_the_answer(row, answer.answer)))
            silences += [(one.clues, row["verdict"] == "uncertain") for one in said if isinstance(one, NoAnswer)]
            if listed and "answer" in row:
                marks = [
                    any(typed_claims.has_item(text, one) for one in row["answer"].split("; "))
                    for text, *_ in listed.items
                ]
                items += zip(readings.item_clues(case, listed), marks, strict=True)
    fit("statement", statements, counts["statement"], undisputed)
    fit("statement, one reader", without("second reader", statements), counts["statement"])
    fit_likelihood("answer", answers)
    fit_likelihood("answer, one reader", without("second reader", answers))
    for kind, examples in (("no answer", silences), ("item", items)):
        fit_likelihood(kind, examples)
    read = ["read against it" in clues for clues, _ in searches]
    fit_likelihood("search", list(compress(searches, read)), list(compress(counts["search"], read)))
    fit_likelihood("search, one reader", without("read against it", searches), counts["search"])


def prose(data):
    """The steps that code's own checks leave to the readers."""
    examples = []
    with scratch_workspace() as workspace:
        for document, written, kind in planted_faults.audits(workspace, data, "tuning"):
            settled = planted_faults.audit(workspace, document, written)
            for step in settled[-1:] if kind else settled:
                own = Prose(workspace.case([document]), step, settled[: step.number - 1])
                by_code = any(
                    c.result == "failed" and (c.name == "reference" or c.witness == "code")
                    for c in step.verification.checks
                )
                if not by_code and (own.quoted or own.parents) and "checker" in own.clues:
                    examples.append((own.clues, not kind))
    fit_likelihood("prose", examples)
    fit_likelihood("prose, one reader", without("second reader", examples))


def values(data):
    examples = {"law": [], "term": []}
    with scratch_workspace() as workspace:
        for record in records(data, "commercial", "train")[:VALUE_CONTRACTS]:
            case = workspace.case([workspace.sources.from_text(record["text"], "contract")])
            for check in load_playbook("commercial").only(VALUE_CHECKS).checks:
                label = record["labels"][check.id]
                if not label["answer"]:  # the labels leave many true values out
                    continue
                said, outcome = chain(workspace, case, Ask(check.text, check))
                if (says := first(Says, said)) and says.kind in examples and isinstance(outcome, Report):
                    given = {"check": check.id, "answer": outcome.answer or says.statement}
                    is_right = playbook_scores.value_is_right(given, label)
                    examples[says.kind].append((readings.statement_clues(case, says), is_right))
    for kind, own in examples.items():
        fit_likelihood(kind, own)


def provisions(data):
    """On the sentences that were kept out of the provision reader's training."""
    examples, counts = [], {"found": 0, "labelled": 0, "right": 0}
    with scratch_workspace() as workspace:
        for row, text, stretches in provision_rows(data):
            words = [word[0] for stretch in stretches for word in WORD.finditer(text, *stretch)]
            if row["set"] == "written" or not is_held_out(" ".join(words)):
                continue
            sentence = " ".join(" ".join(text[start:end] for start, end in stretches).split())
            case = workspace.case([workspace.sources.from_text(f"{text[:3000]}\n\n{sentence}", "contract")])
            labelled = [
                (
                    one["kind"],
                    *(keywords(text[slice(*one[part])]) if one[part] else set() for part in ("party", "action")),
                )
                for one in row["provisions"]
            ]
            counts["labelled"] += len(labelled)
            for stated in provisions_in(case.models, sentence):
                party, action = keywords(stated.party.text if stated.party else ""), keywords(stated.action.text)
                is_right = any(
                    kind == stated.kind and (party & who or party == who) and action & act
                    for kind, who, act in labelled
                )
                counts["found"] += 1
                counts["right"] += bool(is_right)
                if draft := steps.restatement(case, focus_at(case.clauses[-1], sentence), stated):
                    # A restatement quotes its modal, so only the party and the act can be wrong.
                    is_theirs = any(party & who and action & act for _, who, act in labelled)
                    examples.append((readings.statement_clues(case, draft.assertion), is_theirs))
    print(f"provisions, by party and kind: {counts}")
    fit_likelihood("provision", examples)


def bindings(data):
    with scratch_workspace() as workspace:
        found = [one for own in provision_lists.marked(workspace, data, "provisions_tuning") for one in own.found]
    fit_likelihood("binding", [(binding_clues(next(one.plan).assertion), one.is_right) for one in found])


def chinese(data):
    examples, own = [], by_code.likelihood
    for text, *lines in blocks_of("chinese"):
        for label, claim in (line.split("|", 1) for line in lines):
            asked = []
            by_code.likelihood = lambda kind, clues, asked=asked: asked.append(clues) or own(kind, clues)
            if (judgement := by_code.judge_by_code(claim, text)) and asked:
                examples.append((asked[-1], judgement.reading.finding == list(FINDINGS.values())["SCN".index(label)]))
    fit_likelihood("Chinese", examples)


def translations(data):
    """On the verdict that a sentence's first reading leads to, with the check that this fit serves turned off."""
    examples, translated.likelihood = [], lambda kind, clues: 1
    with scratch_workspace() as workspace:
        for row, outcome in trace_claims.outcomes(workspace, data, *TRACE_TUNING):
            result = trace_claims.result_of(row, outcome)
            if getattr(outcome, "verdict", "") in ("pass", "fail"):
                proposed = outcome.reasoning_steps[0].assertion.translation.proposed
                weight = 1 if "kind" in row else EASY
                examples += [(translated.clues_to(proposed, workspace.models), result == "right", weight)] * bool(
                    proposed
                )
    fit_likelihood("translation", [example[:2] for example in examples], [weight for *_, weight in examples])


def diagnoses(data):
    """Healthy exports of other days, and halves of one, say how often a signal is a fault when there is none."""
    folder, causes, faults = data / "traces" / "incidents", [], []
    cases = [(case["service"], export, baseline, 1) for case, _, export, baseline in diagnosis.ways(folder)]
    days = [diagnosis.read(path) for path in sorted(folder.glob("trainticket-healthy-*"))]
    cases += [(None, *pair, 1) for pair in permutations(days)]
    for seed, (lines, spans) in enumerate(days):
        planted = [*planted_incidents.synthetic_cases(spans.spans, lines.logs, seed)]
        planted += [next(planted_incidents.synthetic_cases(spans.spans, lines.logs, 9 + n)) for n in range(15)]
        cases += [(service, export, baseline, PLANTED if service else 1) for _, service, export, baseline in planted]
    for service, export, baseline, count in cases:
        examined = Examination(Export(export), Export(baseline))
        suspects = list(filter(is_suspect, examined.leads))
        if suspects and suspects[0].fault:
            clues = ranking_of(suspects, examined.leads).clues(examined.second)
            causes += [(clues, suspects[0].service == service, count)] * bool(service)
            # A wrong first suspect shows how strong a signal can be by chance, as a healthy export does.
            is_real = service in (suspects[0].service, suspects[0].or_else)
            faults += [(fault_clues(suspects[0], examined.second), is_real, count)] * (not examined.failures.origins)
    for kind, examples in (("cause", causes), ("fault", faults)):
        fit_likelihood(kind, [example[:2] for example in examples], [count for *_, count in examples])


if __name__ == "__main__":
    kinds = {
        one.__name__: one
        for one in (playbooks, claims, prose, values, provisions, bindings, chinese, translations, diagnoses)
    }
    kinds[sys.argv[1]](*map(Path, sys.argv[2:]))
