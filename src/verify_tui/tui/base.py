"""What every screen can ask of the app: the workspace, and work done off the screen's thread."""

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar, cast

from textual.app import App
from textual.dom import DOMNode

from verify_tui.schema import Cancelled, VerifyError
from verify_tui.workspace import Workspace

from .dialogs import TextDialog
from .guards import Palette, accept_any_bytes, pages_a_list_with_no_room

WORKERS = "workspace"
_T = TypeVar("_T")


class WorkspaceApp(App[None]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        accept_any_bytes()
        self.workspace = workspace
        self._one_job = threading.Lock()
        self._job: object | None = None
        self._gives_way = False

    @property
    def is_busy(self) -> bool:
        return self._job is not None and not self._gives_way

    def background(self, work: Callable[[], _T], then: Callable[[_T], object] = lambda result: None) -> None:
        """Do something that may take a moment, and pass on its result or show its error."""

        def run() -> None:
            try:
                self.on_screen(then, work())
            except Cancelled:
                pass
            except (VerifyError, OSError) as error:
                self.on_screen(self.show_error, error)

        self.run_worker(run, group=WORKERS, thread=True)

    def stream(
        self,
        events: Callable[[], Iterable[_T]],
        each: Callable[[_T], object],
        ended: Callable[[Exception | None], object],
        gives_way: bool = False,
    ) -> None:
        """Start a run or a review, stopping any other. The work waits for the screen, so it can never flood it.

        Work that `gives_way` was not asked for, so the app does not count as busy with it.
        """
        self.stop()
        self._gives_way = gives_way
        job = self._job = object()

        def deliver(handler: Callable[[Any], object], value: Any, last: bool = False) -> None:
            if self._job is job:
                self._job = None if last else job
                handler(value)

        def run() -> None:
            error: Exception | None = None
            with self._one_job:
                try:
                    for event in events() if self._job is job else ():
                        self.on_screen(deliver, each, event)
                        if self._job is not job:
                            break
                except (VerifyError, OSError) as caught:
                    error = caught
            self.on_screen(deliver, ended, error, True)

        self.run_worker(run, group=WORKERS, thread=True)

    async def idle(self) -> None:
        """Wait for all background work."""
        while busy := [worker for worker in self.workers if worker.group == WORKERS and not worker.is_finished]:
            await self.workers.wait_for_complete(busy)

    def stop(self) -> None:
        """The screen is free at once. The job's thread ends when it next looks up."""
        if self._job:
            self._job = None
            self.workspace.cancel(at_once=not self._gives_way)

    def on_screen(self, handler: Callable[..., object], *arguments: Any) -> None:
        if self.is_running:
            with suppress(RuntimeError):  # the app closed in the meantime
                self.call_from_thread(self._handle, handler, *arguments)

    def _handle(self, handler: Callable[..., object], *arguments: Any) -> None:
        """Returns nothing, since Textual would await a result such as a pushed screen."""
        try:
            handler(*arguments)
        except VerifyError as error:  # such as a run that another program has just deleted
            self.show_error(error)

    def show_error(self, error: Exception) -> None:
        message = f"{error.filename}: {error.strerror}." if isinstance(error, OSError) else str(error)
        self.push_screen(TextDialog("That did not work", message))

    def action_command_palette(self) -> None:
        if not isinstance(self.screen, Palette):
            self.push_screen(Palette(id="--command-palette"))

    async def run_action(self, action: Any, default_namespace: DOMNode | None = None, namespaces: Any = None) -> bool:
        if pages_a_list_with_no_room(str(action), default_namespace):
            return True
        return await super().run_action(action, default_namespace, namespaces)


def app_of(node: DOMNode) -> WorkspaceApp:
    return cast(WorkspaceApp, node.app)
