"""The tools for a lawyer's work: terms, two drafts, and a playbook or a question over many contracts."""

from pydantic import Field

from verify_tui import presentation as say
from verify_tui.export.masking import masked
from verify_tui.schema import InputError, Outcome

from .arguments import OverFiles, Strings, Tool
from .call import Call
from .fitting import Json, fitted_list


class Compare(Tool):
    """Say what changed between two drafts of a contract: `changes` has each one, with whether it is material and
    whom it favours. Of two trace exports, say whether what was wrong before is gone."""

    before: str = Field(description="The earlier draft, our template, or the earlier export.")
    after: str = Field(description="The later one.")

    def answer(self, call: Call) -> Json:
        return call.result([call.workspace.compare(call.access.path(self.before), call.access.path(self.after))])


class Paged(OverFiles):
    offset: int = Field(default=0, ge=0, description="The `next_offset` of the last result, to go on from there.")

    def page(self, call: Call, lines: list[Json], notes: list[str]) -> Json:
        return fitted_list("lines", masked(lines) if call.masks else lines, self.offset, notes)


class Terms(Paged):
    """List each contract's key terms, its dates and deadlines, and each party's duties, rights and prohibitions.
    An analyst's corrections stand in place of the model's answers."""

    def answer(self, call: Call) -> Json:
        terms = call.workspace.terms(call.access.files(self.files) if self.files else [])
        call.follow(terms)
        lines: list[Json] = []
        for sheet in terms.sheets_so_far():
            own, about = sheet.as_json(), {"contract": sheet.row.name}
            lines += [about | {"section": name} | line for name in _SECTIONS for line in own.get(name, ())]
            lines += [
                about | {"note": note} for note in (*sheet.row.flags, *sheet.limitations, own.get("reason")) if note
            ]
        return self.page(call, lines, terms.notes)


class Review(Paged):
    """Run a playbook, or ask questions, over many contracts. Gives a line for each contract and check, with the id
    of its run, or with `memo` the list of issues as Markdown."""

    playbook: str = Field(default="", description="nda, commercial, or the path of a playbook.")
    questions: Strings = Field(default=[], description="Asked of every contract.")
    memo: bool = Field(default=False, description="Give the memo's paragraphs in place of the results.")

    def answer(self, call: Call) -> Json:
        from verify_tui.contracts.playbooks.files import builtin_names
        from verify_tui.export.files import render
        from verify_tui.export.saved import saved_review

        if not (self.playbook or self.questions):
            raise InputError("Give `playbook`, `questions` or both.")
        playbook = self.playbook if self.playbook in ("", *builtin_names()) else call.access.path(self.playbook)
        review = call.workspace.review(playbook, call.access.files(self.files) if self.files else [])
        for question in self.questions:
            review.add_question(question)
        call.follow(review)
        if self.memo:
            text = render(saved_review(call.workspace, review, call.masks), ".md").decode()
            return self.page(call, [{"text": line} for line in text.splitlines()], review.notes)
        lines = [
            {"contract": row.name} | _brief(outcome)
            for row in review.rows
            for outcome in ([row.error] if row.error else row.cells.values())
        ]
        return self.page(call, lines, review.notes)


_SECTIONS = ("key_terms", "dates", "provisions")


def _brief(outcome: Outcome) -> Json:
    about = {"id": outcome.id, "check": outcome.check, "claim": outcome.claim, "result": say.result_of(outcome).title}
    confidence = say.standing_of(outcome) if outcome.ok else None
    return about | {"confidence": confidence, "conclusion": say.conclusion_after_result(outcome)}
