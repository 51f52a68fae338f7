from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify_tui.incidents.rules import SpanIndex, evaluate, parse_rule, parse_spanset, show
from verify_tui.incidents.rules import tree as t
from verify_tui.incidents.rules.meanings import APPLIED, WORDS
from verify_tui.incidents.verify.recount import Recount
from verify_tui.schema import InputError, PlainSpan, SpanEvent

MS = 10**6


def span(name, parent, start, end, trace="t", error=False, **rest):
    return PlainSpan(trace, name, parent, name[0], name, "server", start * MS, end * MS, error, **rest)


SPANS = [
    span("a1", None, 0, 100, attributes={"http.status_code": "500", "tags": ["x", "y"], "odd key": True}),
    span("b1", "a1", 10, 40, error=True, status_message="Card declined", events=[SpanEvent("exception", 0, {"n": 1})]),
    span("c1", "b1", 20, 30, resource={"version": "2"}),
    span("b2", "a1", 40, 60),
    span("c2", "gone", 0, 4, trace="u"),
]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("{}", "a1 b1 c1 b2 c2"),
        ("{ status = error }", "b1"),
        ("{ duration >= 0.03s && !(status = error) }", "a1"),
        ('{ name = "c1" || name = "b2" && duration > 1s }', "c1"),
        ('{ name =~ "b" }', ""),
        ('{ statusMessage =~ "(?i)card.*" }', "b1"),
        ("{ span.http.status_code >= 500 }", "a1"),
        ("{ span.http.status_code != 200 }", "a1"),
        ("{ .http.status_code = nil && traceDuration < 5ms }", "c2"),
        ('{ span.tags = "y" && span."odd key" = true }', "a1"),
        ('{ .version = "2" || event:name = "exception" && event.n = 1 }', "b1 c1"),
        ("{ nestedSetParent < 0 }", "a1"),
        ('{ name = "a1" } > {}', "b1 b2"),
        ('{ name = "a1" } >> {}', "b1 c1 b2"),
        ('{ name = "c1" } < {}', "b1"),
        ('{ name = "c1" } << {}', "a1 b1"),
        ("{} !> {}", "a1 c2"),
        ("{} !< {}", "c1 b2 c2"),
        ('{ status = error } && { resource.service.name = "c" }', "b1 c1"),
        ('{ name = "c2" } || { name = "a1" } > { status = error }', "b1 c2"),
    ],
)
def test_selectors(text, names):
    assert [SPANS[row].name for row in SpanIndex(SPANS).select(parse_spanset(text))] == names.split()


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("never { status = error }", False),
        ("all { duration <= 100ms }", True),
        ('all { name = "z" } { duration < 1ms }', None),
        ("count {} > 4 < 6", True),
        ("count {} > {} = 3", True),
        ("count traces without { status = error } = 1", True),
        ("count services {} = 3", True),
        ("share {} { status = error } = 20", True),
        ("p50 {} = 20ms", True),
        ("p80 {} = 30ms", True),
        ("p81 {} = 100ms", True),
        ("avg {} = 32.8ms", True),
        ('sum { name =~ "b." } < max {}', True),
        ('before end { name = "b1" } { name = "b2" }', True),
        ('before latest { name =~ "b." } { name = "c1" }', False),
        ('never before { name = "b2" } { name = "b1" }', True),
        ('before { name = "a1" } { name = "c2" }', None),
        ('each trace exists { name =~ "c." }', True),
        ("each trace count {} > 1", False),
        ('slowest {} { name = "a1" }', True),
    ],
)
def test_rules(text, holds):
    assert evaluate(parse_rule(text), SpanIndex(SPANS)).holds is holds


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("never { status = eror }", 18),
        ("never { status = error", 23),
        ("never { duration > 5 }", 20),
        ("never { colour = 1 }", 9),
        ('never { name =~ "(" }', 17),
        ("p95 {} < 3", 10),
        ("sometimes {}", 1),
        ("exists {} {}", 11),
        pytest.param("exists " + "(" * 5000, 48, id="deep"),
    ],
)
def test_a_syntax_error_points_at_its_place(text, column):
    with pytest.raises(InputError, match=f"^Column {column} "):
        parse_rule(text)


def test_a_rule_without_structure_looks_up_no_parents():
    index = SpanIndex(SPANS)
    assert evaluate(parse_rule("count { status = error }"), index).figures.values == (Fraction(1),)
    assert "parents" not in vars(index)


ORDERINGS = ("=", "!=", "<", "<=", ">", ">=")
JOINS = (
    ">",
    "<",
    "!>",
    "!<",
    *t.THROUGH_LINKS,
    *t.THROUGH_LINKS.values(),
    "overlaps",
    "repeats",
    "precedes",
    "&",
    "-",
    "&&",
    "||",
)
GROUPS = ("traces", "services", "callees", "callers", "operations", "endpoints", "messages", "codes", "minutes")
EDGES = ("start", "latest", "end")
PICKS = ("slowest", "fastest", "earliest", "commonest")
orderings = st.sampled_from(ORDERINGS)
durations = st.builds(t.Duration, st.integers(0, 9).map(lambda n: n * MS) | st.integers(0, 10**13))
instants = st.builds(t.Instant, st.integers(0, 9).map(lambda n: n * MS))
numbers = st.integers(0, 5) | st.sampled_from([0.5, 33.3, 1e-7])
comparisons = st.one_of(
    st.builds(t.Compare, st.just("status"), st.sampled_from(["=", "!="]), st.sampled_from(t.KEYWORDS["status"])),
    st.builds(t.Compare, st.sampled_from(t.TIMES), orderings, durations),
    st.builds(t.Compare, st.sampled_from(t.INSTANTS), orderings, instants),
    st.builds(t.Compare, st.sampled_from(t.NUMBERS), orderings, numbers),
    st.builds(t.Compare, st.just(t.SERVICE), st.sampled_from(["=", "!=", "=~"]), st.sampled_from("abc")),
    st.builds(
        t.Compare, st.text(min_size=1, max_size=3).map("span.{}".format), orderings, st.text(max_size=3) | numbers
    ),
)
conditions = st.recursive(
    comparisons,
    lambda inner: st.builds(t.all_of, inner, inner) | st.builds(t.any_of, inner, inner) | st.builds(t.Not, inner),
    max_leaves=3,
)
spansets = st.recursive(
    st.just(t.EVERY_SPAN) | st.builds(t.Selector, conditions) | st.sampled_from(list(WORDS.values())),
    lambda inner: (
        st.builds(t.Join, inner, st.sampled_from(JOINS), inner)
        | st.one_of(inner.map(word) for word in APPLIED.values())
    ),
    max_leaves=3,
)
counts = st.builds(t.Count, spansets, st.sampled_from(["spans", *GROUPS])) | st.builds(t.Share, spansets, spansets)
counts |= st.builds(t.Count, spansets, st.sampled_from(["traces", "services"]), st.just(True))
counts |= st.builds(t.Count, spansets, among=spansets)
counts |= st.builds(t.Portion, spansets, spansets) | st.builds(
    t.Rate, spansets, st.sampled_from([None, t.Duration(MS)])
)
functions = st.sampled_from(["avg", "min", "max", "sum", "p50", "p99.9"])
counts |= st.builds(t.Timing, functions, spansets, st.just(("alike", "span.n")))
timings = st.builds(t.Timing, functions, spansets, st.sampled_from([("duration",), ("selfTime",), ("queueTime",)]))
timings |= st.builds(t.Wait, functions, spansets, spansets) | st.builds(t.Timing, st.just("extent"), spansets)
groups, factors = st.sampled_from([*GROUPS, "span.n", "trace.n"]), st.sampled_from([1, 0.5])
edges = st.sampled_from(EDGES)
claims = st.one_of(
    st.builds(t.Exists, spansets),
    st.builds(t.Never, spansets),
    st.builds(t.All, spansets, spansets),
    st.builds(t.Bound, counts, st.tuples(st.tuples(orderings, numbers | st.builds(t.Scaled, counts, factors)))),
    st.builds(t.Bound, timings, st.tuples(st.tuples(orderings, durations | st.builds(t.Scaled, timings, factors)))),
    st.builds(t.Before, spansets, spansets, edges, edges, st.booleans()),
    st.builds(t.Top, groups, counts | timings, st.integers(1, 2), st.booleans(), spansets),
    st.builds(t.Pick, st.sampled_from(PICKS), spansets, spansets),
)
listings = st.builds(t.Listing, st.sampled_from([*GROUPS, "spans", "durations"]), spansets)
listings |= st.builds(t.By, groups, counts, st.just(()) | st.tuples(st.tuples(orderings, numbers)))
listings |= st.builds(t.Common, spansets, spansets)
rules = (
    claims | counts | timings | listings | st.builds(t.Each, spansets, claims | counts) | st.builds(t.Denial, claims)
)


@st.composite
def forests(draw):
    spans = []
    for number in range(draw(st.integers(0, 9))):
        parent = draw(st.sampled_from([None, "gone", *(span.span_id for span in spans)]))
        start, length = draw(st.integers(0, 4)), draw(st.integers(0, 4))
        name, trace = f"{draw(st.sampled_from('abc'))}{number}", draw(st.sampled_from("ttu"))
        links = draw(st.lists(st.tuples(st.sampled_from("tu"), st.sampled_from(["a0", "b1", "c2", "a3"])), max_size=2))
        spans.append(span(name, parent, start, start + length, trace, draw(st.booleans()), links=links))
        spans[-1].kind = draw(st.sampled_from(["server", "client"]))
        spans[-1].attributes = draw(st.sampled_from([{}, {"n": 2}, {"http.status_code": 404}]))
    return spans


@settings(derandomize=True, max_examples=600, deadline=None)
@given(rules, forests())
def test_a_rule_survives_printing_and_both_evaluators_agree_on_it(rule, spans):
    assert parse_rule(show(rule)) == rule
    result, tally = evaluate(rule, SpanIndex(spans)), Recount(spans).tally(rule)
    assert (result.holds, result.figures) == (tally.holds, tally.figures)
    assert {spans[row].ref for row in result.witnesses} <= {span.ref for span in tally.deciding}
