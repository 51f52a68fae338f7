"""A database from each version must open whole in every later one."""

import lzma
from pathlib import Path

import pytest

from verify_tui.store.database import VERSION
from verify_tui.workspace import Workspace


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_it_opens_whole(tmp_path, version):
    packed = Path(__file__).parent / "fixtures" / f"version-{version}.db.xz"
    (tmp_path / "old.db").write_bytes(lzma.decompress(packed.read_bytes()))
    with Workspace(tmp_path / "old.db", project="supply") as workspace:
        history = workspace.history
        refusal, trace, balance, law = (history.load(run.id) for run in history.find())
        assert (refusal.ok, trace.verdict, balance.verdict, law.verdict) == (False, "fail", "pass", "fail")
        [document] = history.documents(law)
        assert document.text[slice(*document.locate(law.evidence[0].ref))] == law.evidence[0].content
        assert trace.evidence[0].ref in {span.ref for span in history.telemetry(trace)[0]}
        assert [entry.who for entry in history.trail(balance.id)] == ["analyst", "analyst"]
        assert len(balance.caveats) == len(history.load(balance.id, original=True).caveats) - 1
        assert [precedent.finding for precedent in history.rulings.precedents()] == ["contradicted", "contradicted"]
        assert workspace.our_names == ["Supplier"]
        assert history.rule(trace.id, "adopted").review_state == "adopted"
