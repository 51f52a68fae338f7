"""The demo: the real app on the samples, with a few words beside each run."""

from dataclasses import dataclass
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from verify_tui.paths import sample

from .app import VerifyApp

_SUPPLY = "sample_contracts/hk_supply_agreement.pdf"


@dataclass(frozen=True)
class Stop:
    title: str
    text: str
    file: str
    claim: str = ""
    chain: str = ""  # or a text to audit
    export: str = ""  # opened beside a contract


STOPS = (
    Stop(
        "A wrong step is caught",
        "This chain names the wrong law in step 2 and reasons on from there. Ctrl+N jumps to the step that failed.",
        _SUPPLY,
        chain="sample_contracts/hk_cloud_answer.json",
    ),
    Stop(
        "A chatbot's summary",
        "Each sentence is checked against the contract. Press n for the wrong law, and again for what rests on it.",
        _SUPPLY,
        chain="sample_contracts/hk_chatbot_summary.md",
    ),
    Stop(
        "A confidence is lowered",
        "The drafter is sure of its answer. The verdict panel says why the badge is lower than it claimed.",
        _SUPPLY,
        "How much notice is needed to stop this contract renewing?",
    ),
    Stop(
        "You verify an assumption",
        "We are the Supplier. Press Ctrl+N, then v and Enter, for each open assumption. Press a to adopt the verdict.",
        _SUPPLY,
        "Is the breach clause unfavourable to us?",
    ),
    Stop(
        "A service credit",
        "One chain reads the promise in the contract, measures it on the traces, picks the tier and applies the cap.",
        "sample_contracts/checkout_service_levels.md",
        "What credit is owed?",
        export="sample_traces/checkout.json",
    ),
    Stop(
        "An unexpected refund",
        ("A small model turns the claim into a rule, and code finds the span that breaks it. Now try your own claim."),
        "sample_traces/checkout.json",
        "checkout never triggers a refund",
    ),
)


class TourApp(VerifyApp):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+t", "next_stop", "Next stop of the tour", show=False, priority=True)
    ]
    _stop = -1

    def begin(self) -> None:
        self.main.mount(Static(id="tour"), after="#bar")
        self.action_next_stop()

    def action_next_stop(self) -> None:
        if self.screen is not self.main:
            return
        self._stop = (self._stop + 1) % len(STOPS)
        stop = STOPS[self._stop]
        onward = "[@click=app.next_stop]Ctrl+T: next[/]" if stop is not STOPS[-1] else "Ctrl+Q quits."
        text = Content.from_markup(
            f"[b]{self._stop + 1}/{len(STOPS)} $title.[/] $text {onward}", title=stop.title, text=stop.text
        )
        self.main.query_one("#tour", Static).update(text)
        self.stop()
        self.main.open_files(
            [sample(file) for file in (stop.file, stop.export) if file],
            lambda: self.audit(sample(stop.chain)) if stop.chain else self.main.check(stop.claim),
        )
