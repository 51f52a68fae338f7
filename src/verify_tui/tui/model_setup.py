"""Offering the starter models on first use, and fetching them while the app stays usable."""

from collections.abc import Callable, Sequence

from verify_tui.inference import FOR_CONTRACTS, FOR_TRACES, SECOND_READER, STARTERS
from verify_tui.schema import Cancelled

from .base import WorkspaceApp
from .dialogs import Choice


class ModelSetup:
    def __init__(self, app: WorkspaceApp, report: Callable[[str], None]) -> None:
        self._app = app
        self._report = report
        self._waiting: Callable[[], object] | None = None
        self._offered = False
        self._wanted: Sequence[str] = STARTERS
        self.pulling = False

    def ready(self, then: Callable[[], object] | None = None, names: Sequence[str] = FOR_CONTRACTS) -> bool:
        """Whether these models are there. If not, they are offered, and `then` is called once they are."""
        library = self._app.workspace.library
        if not (lacking := library.lacking(names)):
            return True
        self._wanted = names
        self._waiting = then or self._waiting
        if self.pulling and then:
            self._app.notify("It will run as soon as the models are here.")
        elif not self.pulling and (then or not self._offered):
            self._offered = True
            some = f"This version needs to fetch: {', '.join(lacking)}. " if len(lacking) < len(names) else ""
            text = (
                f"Claims are read by a few small models. {some}They are fetched once from their publishers on "
                f"huggingface.co ({library.download_size(lacking)}), and nothing else ever uses the network. "
                "Meanwhile you can read files, test rules and diagnose traces, which need no model."
            )
            offer = Choice("Fetch the starter models?", [("Fetch them now", True), ("Not now", False)], text)
            self._app.push_screen(offer, lambda wanted: self.pull() if wanted else None)
        return False

    def pull_all(self) -> None:
        self._wanted = STARTERS
        self.pull()

    def pull(self) -> None:
        app, library, shown = self._app, self._app.workspace.library, [""]

        def progress(what: str, done: int, total: int) -> None:
            if not (self.pulling and app.is_running):
                raise Cancelled
            eighths = 8 * done // total if total else 0
            message = f"{what} {'█' * eighths}{'░' * (8 - eighths)} {done / total:.0%}" if total else what
            if message != shown[0]:
                shown[0] = message
                app.on_screen(self._report, message)

        def pull_each() -> None:
            try:
                names = library.lacking(self._wanted)
                for done, name in enumerate(names, 1):
                    library.pull(name, progress, then=names[done:])
            finally:
                self.pulling = False
                app.on_screen(self._report, "")

        self.pulling = True
        app.background(pull_each, self._pulled)

    def _pulled(self, _: None) -> None:
        library = self._app.workspace.library
        self._app.notify("The models are ready.")
        if tuple(self._wanted) != FOR_TRACES and not library.has(SECOND_READER):
            size = library.download_size([SECOND_READER])
            advice = f"An optional second reader ({size}) checks their readings. To add it, run: verify-tui models pull"
            self._app.notify(advice, timeout=20)
        waiting, self._waiting = self._waiting, None
        if waiting:
            waiting()
