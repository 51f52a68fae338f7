"""Lines of source code that spans and logs point to, by their attributes or their stack traces."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import islice, takewhile
from pathlib import Path
from typing import Any, cast

from verify_tui.chain import Drafter, Job, failed
from verify_tui.schema import Attempt, Check, Draft, Evidence, InputError, LogRecord, Span, Step

from ..verify.grounds import TraceGrounds
from ..wording import counted, listed, printable

MAX_FILES = 500_000
MAX_FILE_BYTES = 5 * 1024**2
MAX_STACK = 100_000  # characters of one stack trace
CITED = 3  # lines for each span or log line
_LINE = r"(?P<line>[0-9]{1,8})"
_PYTHON = re.compile(rf'File "(?P<path>[^"\n]{{1,500}})", line {_LINE}')
_JAVA = re.compile(rf"\bat (?:[\w.@-]*/){{0,2}}(?P<owner>[\w.$<>]{{1,500}})\((?P<path>[\w$]+\.\w+):{_LINE}\)")
# Go prints "\t/src/main.go:12 +0x1d", and JavaScript "at f (/src/app.js:12:5)" or "f@/src/app.js:12:5".
_PLAIN = re.compile(rf"(?<![^\s(@])(?P<path>[^\s()]{{1,500}}\.(?:go|[cm]?[jt]sx?)):{_LINE}")
_ATTRIBUTES = (("code.file.path", "code.line.number"), ("code.filepath", "code.lineno"))
_STACK_KEYS = ("exception.stacktrace", "code.stacktrace", "error.stack", "stack", "stacktrace", "stack_trace")
_LIBRARY = frozenset({"node_modules", "site-packages", "dist-packages", "vendor"})


@dataclass(frozen=True)
class Frame:
    path: str  # as the program saw it, often in a container
    line: int
    whole: bool = False  # every part of the path must match, as with a Java package


def frames_in(stack: str) -> list[Frame]:
    """Innermost first."""
    stack = stack[:MAX_STACK]
    frames = [Frame(match["path"], int(match["line"])) for match in _PYTHON.finditer(stack)][::-1]
    for cause in reversed(stack.split("Caused by:")):
        for match in _JAVA.finditer(cause):
            frames.append(Frame("/".join([*match["owner"].split(".")[:-2], match["path"]]), int(match["line"]), True))
    return frames + [Frame(match["path"].rpartition("@/")[2], int(match["line"])) for match in _PLAIN.finditer(stack)]


def frames_of(item: Span | LogRecord) -> Iterator[Frame]:
    places: list[Mapping[str, Any]] = [item.attributes]
    if isinstance(item, LogRecord):
        yield from frames_in(item.body)
    else:
        places = [*(event.attributes for event in item.events), *places]
    for place in places:
        for key in _STACK_KEYS:
            if isinstance(stack := place.get(key), str):
                yield from frames_in(stack)
        for path, line in _ATTRIBUTES:
            if isinstance(place.get(path), str) and re.fullmatch(_LINE, str(place.get(line))):
                yield Frame(place[path], int(place[line]))


class CodeScope:
    """A source folder. Frames only choose among the files that are listed in it, so they cannot lead outside."""

    def __init__(self, root: Path, include: Sequence[str] = (), exclude: Sequence[str] = ()) -> None:
        if not root.is_dir():
            raise InputError(f"{root} is not a folder. Supply the folder that holds the source code.")
        self.root, self.include, self.exclude = root.resolve(), tuple(include), tuple(exclude)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        """Hidden files are left out, since that is where secrets are kept. Links to folders are not followed."""
        files, seen = defaultdict(list), 0
        for folder, folders, names in os.walk(self.root):
            prefix = "".join(f"{part}/" for part in Path(folder).relative_to(self.root).parts)
            folders[:] = [name for name in folders if self._allows(prefix + name, folder=True)]
            if (seen := seen + len(names) + 1) > MAX_FILES:
                raise InputError(f"{self.root.name} has over {MAX_FILES:,} files. Exclude some of its folders.")
            for name in names:
                if self._allows(prefix + name):
                    files[name].append(prefix + name)
        return dict(files)

    def _allows(self, path: str, folder: bool = False) -> bool:
        if any(part.startswith(".") for part in path.split("/")) or _matches(path, self.exclude):
            return False
        return folder or not self.include or _matches(path, self.include)

    def locate(self, frame: Frame) -> str | None:
        """The one file whose path ends most like the frame's. A tie is no answer."""
        parts = [part for part in re.split(r"[/\\]", frame.path) if part not in ("", ".")]
        fits: dict[int, list[str]] = defaultdict(list)
        for path in self._by_name.get(parts[-1], ()) if parts else ():
            own = path.split("/")
            shared = len(list(takewhile(bool, map(str.__eq__, reversed(own), reversed(parts)))))
            library = _LIBRARY.intersection(parts).difference(own) or "/pkg/mod/" in frame.path
            # A name alone fits too much, unless the name is all that one of the paths has.
            enough = shared == len(parts) if frame.whole else shared >= min(2, len(own), len(parts))
            if not library and (enough or (not frame.whole and len(parts) == 2)):
                fits[shared].append(path)
        best = fits[max(fits)] if fits else []
        return best[0] if len(best) == 1 else None

    def content_at(self, ref: str) -> str | None:
        match = re.fullmatch(rf"code:(?P<path>.+):{_LINE}", ref)
        if not match or match["path"] not in self._by_name.get(match["path"].rpartition("/")[2], ()):
            return None
        try:
            file = (self.root / match["path"]).resolve(strict=True)
            inside = file.is_relative_to(self.root) and self._allows(file.relative_to(self.root).as_posix())
            if not inside or not file.is_file() or file.stat().st_size > MAX_FILE_BYTES:
                return None
            lines = file.read_text(encoding="utf-8-sig", errors="replace").split("\n")
        except (OSError, RuntimeError):  # the second is a loop of links
            return None
        number = int(match["line"])
        return printable(lines[number - 1].strip()) or None if 1 <= number <= len(lines) else None

    def cite(self, frame: Frame) -> Evidence | None:
        path = self.locate(frame)
        ref = f"code:{path}:{frame.line}"
        if not path or not (content := self.content_at(ref)):
            return None
        location = f"{printable(path)}, line {frame.line}"
        return Evidence(type="code", ref=ref, content=content, location=location, note="where the evidence points")


def _matches(path: str, globs: Iterable[str]) -> bool:
    """A glob fits a file or any folder above it. One with no slash fits a name at any depth."""
    for glob in globs:
        glob = glob.replace("\\", "/").removeprefix("./").rstrip("/")
        forms = {glob, glob.replace("**/", "")} if "/" in glob else {glob, f"*/{glob}"}
        if any(fnmatchcase(path, form) or fnmatchcase(path, f"{form}/*") for form in forms):
            return True
    return False


def with_code(job: Job, scope: CodeScope) -> Job:
    """The same job, whose conclusions also cite the code that their spans and log lines point to."""
    grounds = _CodeGrounds(cast(TraceGrounds, job.grounds), scope)
    return replace(job, drafters=[_Citing(drafter, grounds) for drafter in job.drafters], grounds=grounds)


class _CodeGrounds:
    def __init__(self, inner: TraceGrounds, scope: CodeScope) -> None:
        self._inner, self._scope = inner, scope
        self._cited: set[str] = set()
        self._unplaced: set[str] = set()

    def __getattr__(self, name: str) -> Any:
        """The other checks, and the context, are those of the job."""
        return getattr(self._inner, name)

    def lines_for(self, evidence: Iterable[Evidence]) -> dict[str, Evidence]:
        refs = dict.fromkeys(piece.ref for piece in evidence if piece.type in ("trace", "log"))
        items: list[Span | LogRecord] = [*self._inner.context(refs), *self._inner.context_logs(refs)]
        lines: dict[str, Evidence] = {}
        for item in (item for item in items if item.ref in refs):
            frames = list(dict.fromkeys(frames_of(item)))
            found = list(islice(filter(None, map(self._scope.cite, frames)), CITED))
            self._unplaced.update(f"{frame.path}:{frame.line}" for frame in frames[:1] if not found)
            lines |= {piece.ref: piece for piece in found}
        self._cited.update(lines)
        return lines

    def content_at(self, ref: str) -> str | None:
        return (self._scope if ref.startswith("code:") else self._inner).content_at(ref)

    def check_fact(self, draft: Draft, earlier: Sequence[Step]) -> Check:
        cited = {piece.ref for piece in draft.evidence if piece.type == "code"}
        if cited and cited - self.lines_for(p for step in (*earlier, draft) for p in step.evidence).keys():
            method = "read the frames of the cited spans and logs again"
            return failed("fact", method, "It cites a line of code that none of them points to.")
        return self._inner.check_fact(draft, earlier)

    def limitations(self) -> list[str]:
        folder = printable(self._scope.root.name)
        if self._cited:
            notes = [f"{folder} is taken to be the code that ran ({counted(len(self._cited), 'line')} cited)."]
        else:
            notes = [f"No cited span or log line points to a line in {folder}."]
        if self._unplaced:
            notes.append(f"These frames fit no single file and line there: {listed(sorted(self._unplaced))}.")
        return self._inner.limitations() + notes


class _Citing:
    def __init__(self, inner: Drafter, grounds: _CodeGrounds) -> None:
        self.claim, self._inner, self._grounds = inner.claim, inner, grounds

    def draft(self, steps: Sequence[Step]) -> Draft | None:
        return self._with_lines(self._inner.draft(steps), steps)

    def redraft(self, steps: Sequence[Step], failure: Attempt) -> Draft | None:
        return self._with_lines(self._inner.redraft(steps, failure), steps)

    def _with_lines(self, draft: Draft | None, steps: Sequence[Step]) -> Draft | None:
        if draft is None or draft.type != "conclusion":
            return draft
        lines = self._grounds.lines_for(piece for step in (*steps, draft) for piece in step.evidence)
        return draft.but(evidence=[*draft.evidence, *lines.values()])
