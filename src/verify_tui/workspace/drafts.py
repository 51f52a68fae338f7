"""A run that compares two drafts of a contract."""

from dataclasses import replace
from typing import TYPE_CHECKING

from verify_tui.chain import Job
from verify_tui.contracts.drafts.plan import Comparison
from verify_tui.contracts.verify import ContractGrounds
from verify_tui.schema import InputError

from .gathering import Gathered

if TYPE_CHECKING:
    from .workspace import Workspace


def comparison(workspace: "Workspace", before: Gathered, after: Gathered) -> Job:
    if any(len(own.documents) != 1 or own.exports for own in (before, after)):
        raise InputError("Name two drafts, each in one file, or else two trace exports.")
    case = workspace.case([*before.documents, *after.documents])
    if blank := next((one for one in case.contracts if not one.clauses), None):
        raise InputError(f"No text could be read in {blank.document.name}. Supply a copy with text.")
    earlier, later = case.contracts
    case.groups = [[earlier], [later]]  # one never amends the other
    compared = Comparison(case, earlier, later)
    claim = f"{later.document.name} says in substance what {earlier.document.name} says."
    job = workspace.contract_job(claim, case, compared.drafters(), ContractGrounds(case), mode="compare")
    return replace(job, finish=compared.finish)
