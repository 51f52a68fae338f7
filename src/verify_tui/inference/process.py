"""The child process that runs llama.cpp, so that a crash in it is an error and not the end of the app."""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

from verify_tui.schema import Cancelled, ModelError


class WorkerProcess:
    """Speaks one JSON line each way. It starts on first use, and again after a crash or a cancel."""

    def __init__(self, threads: int = 0) -> None:
        self._environment = {
            "GGML_NO_BACKTRACE": "1",
            "OPENBLAS_NUM_THREADS": "1",
            # By default a waiting thread spins for long, and one other busy program then slows a run tenfold.
            "GOMP_SPINCOUNT": "300",
            "VERIFY_TUI_THREADS": str(threads),
        }
        self._child: subprocess.Popen[bytes] | None = None
        self._turn = threading.Lock()  # one request at a time
        self._lifecycle = threading.Lock()
        self._busy = False

    @property
    def pid(self) -> int | None:
        return self._child.pid if self._child else None

    def preload(self, models: dict[str, str]) -> None:
        """Start loading these models, by role, without waiting for them."""
        self._start(models)

    def call(self, request: dict[str, Any], cancelled: threading.Event) -> dict[str, Any]:
        with self._turn:
            child = self._start({})
            assert child.stdin and child.stdout
            self._busy = True
            try:
                if cancelled.is_set():
                    raise Cancelled
                child.stdin.write(json.dumps(request).encode() + b"\n")
                child.stdin.flush()
                reply: dict[str, Any] = json.loads(child.stdout.readline())
            except KeyboardInterrupt:
                self.stop()  # or its late reply would answer the next request
                raise
            except (OSError, ValueError):
                self.stop()
                if cancelled.is_set():
                    raise Cancelled from None
                raise ModelError(
                    f"The model process crashed (exit status {child.returncode}) and will restart with the next run. "
                    "If this repeats, run `verify-tui doctor`."
                ) from None
            finally:
                self._busy = False
        if "error" in reply:
            raise ModelError(reply["error"])
        return reply

    def interrupt(self) -> None:
        """End the request in flight, if there is one. Killing is the only way out of a long llama.cpp call."""
        if self._busy and (child := self._child):
            child.kill()

    def stop(self) -> None:
        with self._lifecycle:
            if child := self._child:
                self._child = None
                child.kill()
                with suppress(OSError, ValueError):
                    child.communicate()

    def _start(self, preload: dict[str, str]) -> subprocess.Popen[bytes]:
        with self._lifecycle:
            if self._child is None or self._child.poll() is not None:
                # -P keeps the current folder, which may hold anyone's files, off the import path.
                self._child = subprocess.Popen(
                    [sys.executable, "-P", "-m", "verify_tui.inference.worker", json.dumps(preload)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    env=os.environ | self._environment,
                )
            return self._child
