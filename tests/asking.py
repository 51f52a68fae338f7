"""A scripted question on the supply agreement, with deciding words and witnesses, for tests of every face."""

from scripted import SUPPLY, PlainGrounds, ScriptedDrafter, conclusion, observation

from verify_tui.chain import Job, passed
from verify_tui.schema import Evidence

QUESTION = "Can we terminate if the buyer pays late?"
DECIDING = "may not suspend deliveries or terminate"
LONG_STEP = (
    "If the Buyer breaches the agreement in any way, which includes paying an invoice later than the payment clause "
    f"allows, the Supplier “{DECIDING}” (clause 8.2), and none of the other clauses on termination gives the Supplier "
    "such a right, whether for late payment or for any other breach, however serious or long continued it is."
)


def script_question(workspace, monkeypatch):
    """Whatever is asked, the answer is No."""
    document = workspace.sources.open(SUPPLY)
    workspace.sources.keep(document)
    start, end = (next(p for p in document.passages if p.label == label) for label in ("8.1", "8.2"))
    content = document.text[start.start : end.end]
    quote = Evidence(
        type="doc",
        ref=document.ref(start.start, end.end),
        content=content,
        supports="fail",
        location=f"{document.name}, page {end.page}, clause 8",
        deciding=content[content.index("may not suspend") : content.rindex("terminate") + len("terminate")],
    )

    class Grounds(PlainGrounds):
        def content_at(self, ref):
            return document.text[slice(*document.locate(ref))]

        def check_fact(self, draft, earlier):
            return passed("fact", "scripted", "It is right.", 0.95).but(witness="the second reader")

    def prepare(claim, *rest):
        answer = f"No. If the Buyer breaches, the Supplier “{DECIDING}” (clause 8.2)."
        drafter = ScriptedDrafter(
            observation(quote, proposed_by="the checker").but(claim=LONG_STEP),
            conclusion(1, finding="contradicted", asks="yes_no", proposed_by="code").but(claim=answer),
        )
        return Job(claim, [drafter], Grounds(), sources=[document])

    monkeypatch.setattr(workspace, "_check", prepare)
    monkeypatch.setattr(workspace.library, "lacking", lambda names=(): [])
    monkeypatch.setattr(workspace, "warm_up", lambda: None)
