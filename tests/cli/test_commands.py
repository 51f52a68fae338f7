import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from scripted import CHECKOUT, ROOT, SUPPLY

from verify_tui.cli import cli

COMMAND = shutil.which("verify-tui", path=str(Path(sys.executable).parent))


def run(*arguments, **options):
    return subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)


@pytest.mark.parametrize(
    ("claim", "code"),
    [
        ("checkout calls payment", 0),
        ("checkout never triggers a refund", 1),
        ("", 2),
        ("if banana then because", 4),
    ],
)
@pytest.mark.usefixtures("real_models")
def test_the_exit_code_is_the_verdict(claim, code):
    assert run("check", claim, CHECKOUT).returncode == code


def test_a_contract_check_prints_the_documented_json(real_models):
    done = run("check", "This agreement is governed by PRC law", SUPPLY, "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (1, "")
    expected = {"ok": True, "check": None, "verdict": "fail", "finding": "contradicted", "review_state": "pending"}
    assert expected.items() <= report.items()
    assert {"path", "sha256"} <= report["sources"][0].keys()
    assert {"type", "ref", "content", "supports", "credibility"} <= report["evidence"][0].keys()
    assert {"passed", "failed_checks"} <= report["reasoning_steps"][0]["verification"].keys()
    assert json.loads(run("history", "--json").stdout) == report
    assert run("check", "The Supplier must carry cyber insurance", SUPPLY).returncode == 3


def test_review_prints_a_row_for_a_bad_file_and_exits_2(real_models, tmp_path):
    (tmp_path / "empty.pdf").touch()
    done = run(
        "review", "--playbook", "commercial", "--check", "governing-law", SUPPLY, tmp_path / "empty.pdf", "--json"
    )
    bad, good = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, bad["ok"], good["answer"]) == (2, False, "Hong Kong")
    assert bad["sources"][0]["path"].endswith("empty.pdf")


@pytest.mark.usefixtures("real_models")
def test_claims_on_a_real_export(shared_data):
    export = shared_data / "traces" / "otlp-json" / "checkout-sibling-errors.json"
    assert [run("check", claim, export).returncode for claim in ("checkout calls payment", "payment has errors")] == [
        0,
        0,
    ]


@pytest.mark.usefixtures("real_models")
def test_a_run_is_ruled_on_shown_and_exported(tmp_path):
    run("project", "add", CHECKOUT)
    run_id = json.loads(run("check", "checkout never triggers a refund", "--json").stdout)["id"]
    assert run_id not in run("queue").stdout
    run("queue", "--add", run_id)
    assert run_id in run("queue").stdout
    assert run("rule", run_id, "rejected").returncode == 2
    assert run("rule", run_id, "rejected", "--reason", "refunds are expected").returncode == 0
    assert "refunds are expected" in run("show", run_id).stdout
    assert "refunds are expected" in run("dashboard").stdout
    run("export", run_id, tmp_path / "memo.md")
    assert "refunds are expected" in (tmp_path / "memo.md").read_text(encoding="utf-8")


def test_assert_reads_a_rules_file_and_stdin_and_writes_junit(tmp_path):
    (tmp_path / "ci.rules").write_text('exists { name =~ ".*Refund" }\nnever { status = error }\n')
    done = run(
        "assert",
        tmp_path / "ci.rules",
        "-",
        "--junit",
        tmp_path / "out.xml",
        input=CHECKOUT.read_text(encoding="utf-8"),
    )
    assert (done.returncode, [line[0] for line in done.stdout.splitlines()]) == (1, ["✓", "✗"])
    assert (tmp_path / "out.xml").read_text(encoding="utf-8").count("<failure") == 1


def test_inspect_says_what_was_read():
    document, export = (json.loads(run("inspect", file, "--json").stdout) for file in (SUPPLY, CHECKOUT))
    assert (document["kind"], document["pages"], document["unread_pages"]) == ("document", 5, [])
    assert document["passages"][0].keys() == {"ref", "page", "label", "text"}
    assert (export["kind"], export["traces"]) == ("telemetry", 4)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("empty.txt", b""),
        ("cut.pdf", SUPPLY.read_bytes()[:500]),
        ("cut.json", CHECKOUT.read_bytes()[:900]),
        ("deep.json", b"[" * 200_000),
        ("other.json", b'{"a": 1}'),
        ("photo.docx", b"\x89PNG\r\n\x1a\n" + bytes(200)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_exit_2_and_one_line_that_names_it(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    done = run("inspect", tmp_path / name)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert name in done.stderr


@pytest.mark.usefixtures("real_models")
def test_terminal_escapes_in_a_name_or_a_claim_stay_text(tmp_path):
    export = shutil.copy(CHECKOUT, tmp_path / "\x1b]0;owned\x07[bold]\u009b.json")
    outputs = [
        run("check", "checkout calls payment\x1b[2J", export),
        run("check", "checkout calls payment", export, "--json"),
        run("history"),
    ]
    assert not any(re.search("[\x1b\x07\u009b]", done.stdout + done.stderr) for done in outputs)
    assert "[bold]" in outputs[2].stdout


def test_a_mistake_in_the_settings_is_named(tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "settings.toml").write_text('threads = "two"')
    assert "threads must be a whole number" in run("history").stderr


def test_a_mistyped_command_is_not_taken_for_a_file():
    done = run("chek", "a claim")
    assert (done.returncode, "check" in done.stderr) == (2, True)


@pytest.mark.parametrize("arguments", [["--help"], ["history"], ["assert", "never { status = error }", str(CHECKOUT)]])
def test_quick_commands_load_nothing_heavy(arguments):
    run("history")  # migrations are loaded once, to create the database
    script = (
        "import sys, atexit; atexit.register(lambda: print(*sys.modules, file=sys.stderr)); from verify_tui.cli "
        "import main; main()"
    )
    loaded = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True).stderr.split()
    assert "click" in loaded
    assert not {"textual", "llama_cpp", "numpy", "pypdf", "sklearn"} & set(loaded)


def test_every_command_is_in_the_manual():
    manual = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    names = [
        f"{name} {inner}".strip()
        for name, command in cli.commands.items()
        for inner in getattr(command, "commands", [""])
    ]
    assert [name for name in names if f"`{name}" not in manual] == []


def test_no_output_option_overwrites_a_source(tmp_path):
    export = Path(shutil.copy(CHECKOUT, tmp_path))
    assert run("assert", "never { status = error }", export, "--junit", export).returncode == 2
    assert run("precedents", "export", export).returncode == 2
    assert export.read_bytes() == CHECKOUT.read_bytes()


def test_a_name_that_starts_with_a_tilde_is_a_name(tmp_path):
    shutil.copy(SUPPLY, tmp_path / "~draft.pdf")
    assert run("inspect", "~draft.pdf", cwd=tmp_path).returncode == 0


def test_an_unreadable_file_in_a_folder_is_named_and_stops_nothing(real_models, tmp_path):
    (folder := tmp_path / "deal").mkdir()
    shutil.copy(SUPPLY, folder)
    (folder / "notes.json").write_text("[1]")
    (folder / "side letter.pdf").write_bytes(b"%PDF-1.7 cut off")
    report = json.loads(run("check", "PRC law governs", folder, "--json").stdout)
    assert (report["verdict"], report["confidence"]) == ("fail", "medium")
    assert "side letter.pdf" in report["limitations"][0]


@pytest.mark.parametrize("command", ["check", "history", "show", "project names", "project list --project"])
def test_an_argument_that_is_not_utf8_is_refused_and_not_guessed(command):
    done = run(*command.split(), "caf\udce9")
    assert done.returncode == 2 and r"not UTF-8: 'caf\xe9'" in done.stderr


def test_a_review_whose_target_was_forgotten_loses_nothing(tmp_path):
    contracts = {tmp_path / f"{name}.md": f"# NDA with {name}\n" for name in ("acme", "bolt")}
    for path, text in contracts.items():
        path.write_text(text)
    done = run("review", "--playbook", "nda", "--export", *contracts)
    assert done.returncode == 2 and "acme.md is not an export" in done.stderr
    assert {path: path.read_text() for path in contracts} == contracts


def test_junit_is_written_when_nobody_reads_the_output(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    command = [COMMAND, "assert", "never { status = error }", CHECKOUT]
    assert subprocess.run(command, stdout=writing).returncode == 130
    assert subprocess.run([*command, "--junit", tmp_path / "out.xml"], stdout=writing).returncode == 1
    assert ElementTree.parse(tmp_path / "out.xml").getroot().get("failures") == "1"
