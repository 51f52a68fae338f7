"""Serves requests from the parent until its pipe closes."""

import json
import os
import signal
import sys
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

from .cutter import Cutter
from .engine import Engine, LlamaError
from .reasoner import Reasoner
from .scorers import Checker, Ranker
from .tagger import Tagger
from .translator import Translator

_ROLES: dict[str, Callable[[str], Engine]] = {
    "checker": Checker,
    "second-reader": Checker,
    "provisions": Tagger,
    "ranker": Ranker,
    "translator": Translator,
    "comparer": Ranker,
    "cutter": Cutter,
    "reasoner": Reasoner,
}
_loaded: dict[str, Engine] = {}


def _model(role: str, path: str) -> Engine:
    if role in _loaded and _loaded[role].path != path:
        _loaded.pop(role).close()
    if role not in _loaded:
        _loaded[role] = _ROLES[role](path)
    return _loaded[role]


def _answer(role: str, path: str, method: str, arguments: dict[str, Any]) -> dict[str, Any]:
    try:
        model = _model(role, path)
        model.usage.clear()
        return {"result": getattr(model, method)(**arguments), "usage": model.usage}
    except LlamaError as error:
        return {"error": f"{path}: {error}"}


def _listen(requests: SimpleQueue[bytes]) -> None:
    for line in sys.stdin.buffer:
        requests.put(line)
    os._exit(0)  # the parent is gone, however it went; do not finish the work in hand


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever llama.cpp prints must not pass for a reply
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    waiting = list(json.loads(sys.argv[1]).items())
    while True:
        while waiting and requests.empty():  # a request never waits for the models that it does not need
            role, path = waiting.pop(0)
            if role not in _loaded:
                _answer(role, path, "run", {"pairs": [("Warm", 'root ::= " up"')]})
        print(json.dumps(_answer(**json.loads(requests.get()))), file=replies, flush=True)


main()
