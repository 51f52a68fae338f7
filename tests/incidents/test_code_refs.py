import pytest
from incidents.reviews import export, failed_checks, line, outcome, request

from verify_tui.incidents.reviews.claim import check_claim
from verify_tui.incidents.reviews.code_refs import CodeScope, Frame, frames_in, with_code
from verify_tui.incidents.reviews.diagnosis import diagnose
from verify_tui.schema import InputError, SpanEvent

FILES = ("pay/card.py", "src/main/java/com/shop/Card.java", "pay/card.go", "web/card.js", "a/lib/x.py", "b/lib/x.py")


@pytest.fixture
def root(tmp_path):
    for name in (*FILES, ".env", "../secret.py"):
        file = tmp_path / "code" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(f"first\r\n  second of {name}\r\n".encode())
    return tmp_path / "code"


def crashed(stack):
    spans = request(0, error="boom")
    spans[-1].events.append(SpanEvent("exception", 0, {"exception.stacktrace": stack}))
    return export(*spans)


def code_of(report):
    return [(piece.ref, piece.content) for piece in report.evidence if piece.type == "code"]


@pytest.mark.parametrize(
    ("stack", "file"),
    [
        ('Traceback:\n  File "/app/pay/card.py", line 2, in charge\nValueError', FILES[0]),
        ('  File "C:\\app\\pay\\card.py", line 2, in charge', FILES[0]),
        ("E\n\tat org.other.Card.run(Card.java:1)\n\tat app//com.shop.Card$1.charge(Card.java:2)", FILES[1]),
        ("goroutine 1 [running]:\nmain.charge()\n\t/go/src/pay/card.go:2 +0x1d", FILES[2]),
        ("Error\n    at charge (file:///srv/web/card.js:2:9)\n    at /srv/node_modules/web/card.js:1:1", FILES[3]),
        ("charge@https://shop.test/web/card.js:2:9", FILES[3]),
    ],
)
def test_stack_frames_become_checked_refs(root, stack, file):
    assert code_of(outcome(diagnose(crashed(stack), code=CodeScope(root)))) == [(f"code:{file}:2", f"second of {file}")]


def test_the_innermost_frame_comes_first():
    assert [frame.line for frame in frames_in('File "a.py", line 1\nFile "a.py", line 2')] == [2, 1]
    assert [frame.line for frame in frames_in("at a.B.c(B.java:1)\nCaused by: E\nat a.B.d(B.java:2)")] == [2, 1]


def test_a_plain_claim_gains_refs_from_attributes(root, grounds_over):
    spans = request(0, error="boom")
    spans[-1].attributes.update({"code.file.path": "pay/card.py", "code.line.number": "2"})
    job = with_code(check_claim("pay has errors", grounds_over(export(*spans))), CodeScope(root))
    assert code_of(outcome(job)) == [("code:pay/card.py:2", "second of pay/card.py")]


def test_a_log_line_gives_refs(root):
    spans = request(0)
    report = outcome(
        diagnose(export(*spans, line(spans[2], "error", 'File "pay/card.py", line 1')), code=CodeScope(root))
    )
    assert code_of(report) == [("code:pay/card.py:1", "first")]


def test_globs_ties_and_missing_lines(root):
    frame = Frame("/app/lib/x.py", 1)
    assert CodeScope(root).cite(frame) is None
    assert CodeScope(root, exclude=["a"]).cite(frame).ref == "code:b/lib/x.py:1"
    assert CodeScope(root, include=["a/**/*.py"]).cite(frame).ref == "code:a/lib/x.py:1"
    assert CodeScope(root, include=["*.go"]).content_at("code:pay/card.py:1") is None
    assert CodeScope(root).cite(Frame("pay/card.py", 99)) is None
    with pytest.raises(InputError, match="not a folder"):
        CodeScope(root / "absent")


def test_nothing_outside_the_root_is_read(root):
    (root / "link.py").symlink_to(root.parent / "secret.py")
    (root / "hidden.py").symlink_to(root / ".env")
    (root / "up").symlink_to(root.parent)
    scope = CodeScope(root)
    for path in ("../secret.py", str(root.parent / "secret.py"), "link.py", "up/secret.py", ".env", "hidden.py"):
        assert (scope.content_at(f"code:{path}:1"), scope.cite(Frame(path, 1))) == (None, None)


def test_a_misquoted_or_unrelated_line_fails(root):
    scope = CodeScope(root)
    unrelated = scope.cite(Frame("pay/card.go", 1))
    for piece, check in ((unrelated, "fact"), (unrelated.but(content="other"), "reference")):
        job = diagnose(crashed(""), code=scope)
        assert failed_checks(outcome(job, lambda d, piece=piece: d.but(evidence=[*d.evidence, piece]))) == {check}
