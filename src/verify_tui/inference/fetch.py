"""Downloading a model from its publisher. Nothing else in the app opens a connection."""

import io
import logging
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from tqdm import tqdm

from verify_tui.paths import shipped
from verify_tui.schema import ModelError, VerifyError

from .catalogue import Entry
from .convert import convert, fastest_format
from .library import PullProgress, sha256_of


def fetch_as_gguf(entry: Entry, scratch: Path, progress: PullProgress, portable: bool) -> Path:
    """Download into `scratch`, where finished files outlive an interruption, and return the GGUF file."""
    files = [_download(entry, name, scratch, progress) for name in entry.files]
    if files[0].suffix == ".gguf":
        return files[0]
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


def _download(entry: Entry, name: str, folder: Path, progress: PullProgress) -> Path:
    class Relay(tqdm):  # type: ignore[misc]
        """The hub reports progress to a tqdm; this one draws nothing and passes it on."""

        def __init__(self, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), file=io.StringIO())

        def update(self, n: int = 1) -> None:
            super().update(n)
            progress(f"Downloading {entry.name}", int(self.n), int(self.total or 0))

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    progress(f"Downloading {entry.name}", 0, 0)
    try:
        path = Path(hf_hub_download(entry.repo, name, revision=entry.revision, local_dir=folder, tqdm_class=Relay))
    except VerifyError:
        raise
    except Exception as error:  # the hub raises its HTTP client's errors as well as its own
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelError(
            f"Cannot download {entry.repo} from huggingface.co: {cause} "
            "Without a network, use `verify-tui models import FOLDER`."
        ) from error
    if entry.files[name] and sha256_of(path) != entry.files[name]:
        path.unlink()
        raise ModelError(f"{entry.repo}: {name} does not match its recorded checksum. Pull it again.")
    return path
