"""Downloading a model from its publisher. Nothing else in the app opens a connection.

The requests are plain, and not those of the hub's client, which sends the user's token and telemetry and cannot resume.
"""

import os
import time
from pathlib import Path

import httpx2

from verify_tui.paths import shipped
from verify_tui.schema import ModelError

from .catalogue import Entry
from .library import PullProgress, sha256_of

_TRIES = 4  # in a row that bring nothing


def fetch_as_gguf(entry: Entry, scratch: Path, progress: PullProgress, portable: bool) -> Path:
    """Download into `scratch`, where every byte outlives an interruption, and return the GGUF file."""
    files = [_verified(entry, name, scratch, progress) for name in entry.files]
    if entry.published_sha256:
        return files[0]
    from .convert import convert, fastest_format

    target = scratch / "converted.gguf"
    convert(
        scratch,
        target,
        weight_format="Q8_0" if portable or entry.role == "reasoner" else fastest_format(),
        adapter=shipped(entry.adapter) if entry.adapter else None,
        pretokenizer=entry.pretokenizer,
        progress=lambda done, total: progress(f"Converting {entry.name}", done, total),
    )
    return target


def _verified(entry: Entry, name: str, folder: Path, progress: PullProgress) -> Path:
    file = folder / name
    progress(f"Downloading {entry.name}", 0, 0)
    if file.exists() and sha256_of(file) == entry.files[name]:
        return file
    for _ in range(2 if file.exists() else 1):  # what was there may have been the start of something else
        _download(entry, file, progress)
        if sha256_of(file) == entry.files[name]:
            return file
        file.unlink()
    raise ModelError(f"{entry.repo}: {name} does not match its recorded checksum, so it was not installed.")


def _download(entry: Entry, file: Path, progress: PullProgress) -> None:
    hub = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    url = f"{hub}/{entry.repo}/resolve/{entry.revision}/{file.name}"
    file.touch()
    try:
        if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "on", "yes", "true"):
            raise ValueError("HF_HUB_OFFLINE is set")
        with _client() as client:
            _persist(client, url, entry, file, progress)
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError, ImportError) as error:  # the last two: a proxy's setting
        refused = isinstance(error, httpx2.HTTPStatusError) and f"it answered {error.response.status_code}"
        cause = refused or str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise ModelError(
            f"Cannot download {entry.repo} from {hub.rpartition('@')[2].removeprefix('https://')}: {cause}. "
            "Pulling again resumes. Without a network, use `verify-tui models import FOLDER`."
        ) from error


def _client() -> httpx2.Client:
    """It takes proxies and certificates from the environment, and credentials from nowhere."""
    seconds = float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT") or 30)
    headers = {"User-Agent": "verify-tui", "Accept-Encoding": "identity"}  # so that a range counts the file's own bytes
    return httpx2.Client(headers=headers, timeout=seconds, follow_redirects=True)


def _persist(client: httpx2.Client, url: str, entry: Entry, file: Path, progress: PullProgress) -> None:
    """Take up a connection that drops, for as long as that gets further."""
    furthest, failures = file.stat().st_size, 0
    while True:
        try:
            return _append(client, url, entry, file, progress)
        except httpx2.TransportError as error:
            failures = 0 if file.stat().st_size > furthest else failures + 1
            furthest = max(furthest, file.stat().st_size)
            if failures == _TRIES or (isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout) and not furthest):
                raise
            time.sleep(failures)


def _append(client: httpx2.Client, url: str, entry: Entry, file: Path, progress: PullProgress) -> None:
    done = file.stat().st_size
    with client.stream("GET", url, headers={"Range": f"bytes={done}-"} if done else {}) as response:
        if response.status_code == httpx2.codes.REQUESTED_RANGE_NOT_SATISFIABLE:
            return  # there is no more, and the checksum will judge what is here
        response.raise_for_status()
        done = done if response.status_code == httpx2.codes.PARTIAL_CONTENT else 0
        total = done + int(response.headers["Content-Length"]) if "Content-Length" in response.headers else 0
        with file.open("ab" if done else "wb") as output:
            for block in response.iter_bytes():
                done += output.write(block)
                if done > entry.megabytes * 1_100_000:  # it cannot be the model, and must not fill the disk
                    return
                progress(f"Downloading {entry.name}", done, total)
