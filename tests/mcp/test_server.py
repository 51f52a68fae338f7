"""The server as a client meets it: a real process, spoken to by the SDK's client."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from verify_tui.mcp.server import build_server
from verify_tui.workspace import Workspace

pytestmark = pytest.mark.usefixtures("real_models")

SAMPLE = Path(__file__).parents[2] / "sample_traces" / "checkout.json"
MAIN = ["-c", "from verify_tui.cli import main; main()"]
RULE = "never { status = error }"


def leaky_export():
    span = {"traceId": "a" * 32, "spanId": "b" * 16, "name": "login", "startTimeUnixNano": "1700000000000000000"}
    span |= {"endTimeUnixNano": "1700000001000000000", "status": {"code": 2, "message": "bad password=hunter2"}}
    values = {"api_key": "opensesame", "code.file.path": "/app/src/login.py", "code.line.number": "1"}
    span["attributes"] = [{"key": key, "value": {"stringValue": value}} for key, value in values.items()]
    resource = {"attributes": [{"key": "service.name", "value": {"stringValue": "auth"}}]}
    return json.dumps({"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": [span]}]}]})


@pytest.fixture
def root(tmp_path):
    folder = tmp_path / "root"
    folder.mkdir()
    shutil.copy(SAMPLE, folder)
    (folder / "package.json").write_text('{"name": "shop"}')
    return folder


@pytest.fixture
def ask(root, tmp_path):
    """Make these calls to one server, and return their results."""

    async def session(calls, mode):
        arguments = [*MAIN, "mcp", "--root", str(root), "--db", str(tmp_path / "h.db")]
        server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        async with Client(server, mode=mode) as client:
            if not calls:
                return (await client.list_tools()).tools
            results = await asyncio.gather(*(client.call_tool(name, given) for name, given in calls))
        assert all(json.loads(result.content[0].text) == result.structured_content for result in results)
        assert all(len(result.content[0].text) < 20_000 for result in results)
        return [result.structured_content for result in results]

    return lambda *calls, mode="auto": asyncio.run(session(calls, mode))


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_tools_and_their_arguments(ask, mode):
    over_traces = {"files", "trace_id", "trace_ids", "since", "until"}
    assert {tool.name: set(tool.input_schema["properties"]) for tool in ask(mode=mode)} == {
        "verify_run": {"query", "evidence_context", "files"},
        "verify_audit": {"text", "doc_ref", "files"},
        "verify_run_session": over_traces | {"expectation", "doc_refs", "code_scope", "baseline"},
        "verify_assert_rules": over_traces | {"rules"},
        "verify_diff_with_docs": over_traces | {"doc_refs", "code_scope"},
        "trace_search": {"query", "limit", "offset", "files"},
        "trace_overview": {"files", "offset"},
        "trace_get": {"trace_id", "files", "offset"},
        "crash_recurrence": {"signature", "since", "version", "files"},
        "verify_get_run": {"run_id", "field", "offset"},
        "verify_terms": {"files", "offset"},
        "verify_compare": {"before", "after"},
        "verify_review": {"files", "playbook", "questions", "memo", "offset"},
    }


def test_a_result_is_what_the_command_line_prints_and_is_saved(ask, root, tmp_path):
    (served,) = ask(("verify.assert_rules", {"rules": RULE}))
    command = [sys.executable, *MAIN, "assert", RULE, root / SAMPLE.name, "--json", "--db", tmp_path / "h.db"]
    printed = json.loads(subprocess.run(command, capture_output=True).stdout)
    assert served["verdict"] == "fail"
    assert served == printed | {name: served[name] for name in ("id", "created", "usage")}
    with Workspace(db=tmp_path / "h.db") as workspace:
        assert workspace.history.load(served["id"]).model_dump(mode="json") == served


def test_a_text_is_audited_sentence_by_sentence(ask):
    report, neither = ask(
        ("verify_audit", {"text": "Auth had no errors. Payment had no errors."}), ("verify_audit", {})
    )
    assert [part["verdict"] for part in report["parts"]] == ["pass", "fail"]
    assert "either" in neither["reason"]


def test_every_trace_tool_answers(ask, root):
    (root / "runbook.md").write_text("# Checkout\n\n- The payment service never returns an error.\n")
    (found,) = ask(("trace.search", {"query": "{ status = error }", "limit": 1}))
    broken = found["spans"][0]["trace_id"]
    health, expected, both, docs, rules, back, gone, claim = ask(
        ("verify.run_session", {"trace_id": broken, "expectation": None}),
        ("verify.run_session", {"trace_ids": [broken], "expectation": "Refund is never called"}),
        ("verify.run_session", {"expectation": "auth never fails", "doc_refs": ["runbook.md"]}),
        ("verify.diff_with_docs", {"doc_refs": "runbook.md"}),
        ("verify.assert_rules", {"rules": ["never { duration > 1h }", RULE]}),
        ("crash.recurrence", {"signature": "card processor timed out", "since": "2026-03-14T09:30:10"}),
        ("crash.recurrence", {"signature": "card processor timed out", "since": "2026-03-14T09:31:00Z"}),
        ("verify.run", {"query": "auth never fails"}),
    )
    assert found["more"] and len(found["spans"]) == 1
    assert (health["mode"], health["suspects"][0]["service"]) == ("diagnose", "payment")
    assert [one["verdict"] for one in (expected, both, docs, rules, back)] == ["fail"] * 5
    assert [[one["verdict"] for one in many["reports"]] for many in (both, rules)] == [["pass", "fail"]] * 2
    assert gone["verdict"] != "fail" and claim["verdict"] == "pass"


def test_an_agent_goes_from_the_overview_to_a_waterfall(ask):
    (overview,) = ask(("trace_overview", {}))
    payment = next(row for row in overview["rows"] if row["table"] == "services" and "payment" in row["selector"])
    (found,) = ask(("trace_search", {"query": f"{payment['selector']} & {{ status = error }}", "limit": 1}))
    [failed] = found["spans"]
    (trace,) = ask(("trace_get", {"trace_id": failed["trace_id"][:10]}))
    assert failed["service"] == "payment" and trace["spans"][0]["depth"] == 0
    assert next(row for row in trace["spans"] if row["span_id"] == failed["span_id"])["depth"] > 0


def test_secrets_are_masked_and_code_is_cited_within_its_scope(ask, root):
    (root / "leaky.json").write_text(leaky_export())
    (root / "src").mkdir()
    (root / "src" / "login.py").write_text("raise Denied(user)\n")
    results = ask(
        ("verify.run_session", {"files": "leaky.json", "code_scope": {"include": ["src/**"]}}),
        ("verify.run_session", {"files": "leaky.json", "code_scope": {"exclude": ["src"]}}),
        ("trace.search", {"query": "login"}),
    )
    texts = [json.dumps(result) for result in results]
    assert all("[masked]" in text and "hunter2" not in text and "opensesame" not in text for text in texts)
    assert ["raise Denied" in text for text in texts] == [True, False, False]


def assert_labelled(report):
    assert [source["path"] for source in report["sources"]] == ["evidence supplied by the caller"]
    assert any("The caller supplied this evidence" in line for line in report["limitations"])


def test_supplied_traces_are_labelled(ask):
    (report,) = ask(("verify.run", {"query": "auth never fails", "evidence_context": leaky_export()}))
    assert report["verdict"] == "fail"
    assert_labelled(report)


def test_supplied_text_is_labelled_in_each_of_its_forms(real_models, ask):
    clause = "This Agreement is governed by the laws of Hong Kong."
    query = "The agreement is governed by the laws of England"
    forms = (clause, [clause], [{"type": "doc", "content": clause}])
    for report in ask(*(("verify.run", {"query": query, "evidence_context": form}) for form in forms)):
        assert (report["verdict"], report["evidence"][0]["content"]) == ("fail", clause)
        assert_labelled(report)


def test_bad_input_is_ok_false_with_a_reason(ask, root):
    (root / SAMPLE.name).rename(root / ".hidden.json")
    (root / "cut.json").write_text("")
    causes = {
        "no evidence": ("verify.run", {"query": "It is fine", "evidence_context": " "}),
        "query: Field required": ("verify.run", {}),
        "traceid: Extra inputs": ("verify.run_session", {"traceid": "a"}),
        "no trace export": ("verify.run_session", {}),
        "cut.json": ("verify.run_session", {"files": ["cut.json"]}),
        "none is fetched": ("verify.run", {"query": "It is fine", "files": [(root / "cut.json").as_uri()]}),
        "no tool": ("verify.adopt", {}),
    }
    for cause, result in zip(causes, ask(*causes.values()), strict=True):
        assert result["ok"] is False and cause in result["reason"]


def test_only_the_roots_and_the_projects_sources_are_read(ask, root, tmp_path):
    outside = tmp_path / "root-2"
    outside.mkdir()
    for path in (outside / "private.json", outside / "source.json", root / ".hidden.json"):
        path.write_text(leaky_export())
    (root / "link.json").symlink_to(outside / "private.json")
    (root / "folder").symlink_to(outside)
    with Workspace(db=tmp_path / "h.db") as workspace:
        workspace.add_sources([outside / "source.json"])
    private = [str(outside / "private.json"), "../root-2/private.json", "link.json", "folder/private.json"]
    walked, default, *refused = ask(
        ("verify.assert_rules", {"rules": RULE, "files": ["."]}),
        ("verify.assert_rules", {"rules": RULE}),
        *(("trace.search", {"query": "login", "files": [name]}) for name in [*private, ".hidden.json", "-", "\0"]),
        ("verify.diff_with_docs", {"doc_refs": private[:1]}),
        ("verify.run_session", {"code_scope": {"root": str(outside)}}),
    )
    assert [Path(source["path"]).name for source in walked["sources"]] == ["checkout.json"]
    assert {Path(source["path"]).name for source in default["sources"]} == {"checkout.json", "source.json"}
    assert all("inside the roots" in result["reason"] for result in refused)


def test_cancelling_a_request_stops_its_run_and_not_the_next(root, tmp_path, monkeypatch):
    started = threading.Event()

    async def session(workspace, worker):
        async with Client(build_server(workspace, [root], worker), mode="legacy") as client:
            first = asyncio.create_task(client.call_tool("verify.assert_rules", {"rules": RULE}))
            assert await asyncio.to_thread(started.wait, 60)  # the event loop is free during a run
            second = asyncio.create_task(client.call_tool("verify.assert_rules", {"rules": RULE}))
            first.cancel()
            return (await second).structured_content

    with Workspace(db=tmp_path / "h.db") as workspace, ThreadPoolExecutor(1) as worker:
        save = workspace.runs.add_step

        def hold_the_first_step(*step):
            if not started.is_set():
                started.set()
                workspace.cancelled.wait(60)
            save(*step)

        monkeypatch.setattr(workspace.runs, "add_step", hold_the_first_step)
        assert asyncio.run(session(workspace, worker))["verdict"] == "fail"
        assert sorted(run.verdict for run in workspace.history.find()) == ["fail", "unfinished"]


def test_bad_input_is_an_error_and_a_run_tells_its_progress(root, workspace):
    news = []

    async def note(progress, total, message):
        news.append((progress, message))

    async def session(worker):
        async with Client(build_server(workspace, [root], worker), mode="legacy") as client:
            return [
                await client.call_tool("verify_assert_rules", {"rules": RULE}, progress_callback=note),
                await client.call_tool("verify_run", {"query": "if banana then because"}),
                await client.call_tool("verify_assert_rules", {"rules": "never {"}),
                await client.call_tool("verify_assert_rules", {"rules": RULE, "files": "absent.json"}),
            ]

    with ThreadPoolExecutor(1) as worker:
        results = asyncio.run(session(worker))
    assert [(one.structured_content["ok"], one.is_error) for one in results] == [
        (True, False),
        (False, False),
        (False, True),
        (False, True),
    ]
    assert news[:2] == [(1, "Reading the sources"), (2, "Checked step 1")]


def test_a_large_result_is_shortened_and_the_rest_is_had_by_run_id(ask, root, tmp_path):
    rules = [*(f"never {{ duration > {hours}h }}" for hours in range(1, 120)), RULE]
    few, many = ask(*(("verify_assert_rules", {"rules": some}) for some in (rules[-8:], rules)))
    assert few["verdict"] == many["verdict"] == "fail" and "reports" in many["shortened"]
    assert [one["verdict"] for one in few["reports"]] == ["pass"] * 7 + ["fail"]
    assert len(many["runs_by_verdict"]["pass"]) == 119
    (root / "runbook.md").write_text("".join(f"- No span takes more than {n} seconds.\n" for n in range(1, 5)))
    (long,) = ask(("verify_diff_with_docs", {"doc_refs": "runbook.md"}))
    with Workspace(db=tmp_path / "h.db") as workspace:
        saved = workspace.history.load(long["id"]).model_dump(mode="json")
    text, offset = "", 0
    while offset is not None:
        (page,) = ask(("verify_get_run", {"run_id": long["id"], "field": "reasoning_steps", "offset": offset}))
        text, offset = text + page["text"], page["next_offset"]
    assert json.loads(text) == saved["reasoning_steps"] and len(text) > 20_000
    assert (long["conclusion"], long["limitations"]) == (saved["conclusion"], saved["limitations"])


def test_a_search_is_paged(ask):
    (first,) = ask(("trace_search", {"query": "{}", "limit": 5}))
    everything, second = ask(
        ("trace_search", {"query": "{}", "limit": 1000}),
        ("trace_search", {"query": "{}", "limit": 5, "offset": first["next_offset"]}),
    )
    assert first["spans"] + second["spans"] == everything["spans"][:10]


def test_a_saved_run_on_files_outside_the_roots_is_not_given_out(ask, tmp_path):
    (tmp_path / "private.json").write_text(leaky_export())
    with Workspace(db=tmp_path / "h.db") as workspace:
        run = next(workspace.traces.assert_rules(RULE, [tmp_path / "private.json"])).result()
    (result,) = ask(("verify_get_run", {"run_id": run.id}))
    assert not result["ok"] and "inside the roots" in result["reason"]


def test_a_lawyers_work(ask, root):
    text = (
        "1. Term. This Agreement runs from 1 March 2026 to 28 February 2029.\n\n2. The Buyer shall pay within {} days."
    )
    for name, days in (("ours.txt", 30), ("theirs.txt", 90)):
        (root / name).write_text(text.format(days))
    terms, compared, review, outside = ask(
        ("verify_terms", {"files": ["ours.txt"]}),
        ("verify_compare", {"before": "ours.txt", "after": "theirs.txt"}),
        ("verify_review", {"files": ["ours.txt", "theirs.txt"], "questions": ["How long has the Buyer to pay?"]}),
        ("verify_compare", {"before": "ours.txt", "after": "../h.db"}),
    )
    assert "2029-02-28" in [line.get("date") for line in terms["lines"]]
    assert [(change["material"], "90 days" in change["summary"]) for change in compared["changes"]] == [(True, True)]
    assert [line["result"] for line in review["lines"]] == ["30 days", "90 days"]
    assert not outside["ok"]
