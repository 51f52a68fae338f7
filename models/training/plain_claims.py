"""The plainest sentences about traces, put together by code. Writers pass over them, and users type them most."""

import random

rng = random.Random(1)

# A thing in the singular, in the plural, and as a set.
THINGS = [
    ("span", "spans", "spans"),
    ("request", "requests", "requests"),
    ("trace", "traces", "requests"),
    ("name1 call", "name1 calls", "name1"),
    ("name1 span", "name1 spans", "name1"),
    ("name1 request", "name1 requests", "name1"),
    ("call to name1", "calls to name1", "name1"),
    ("call from name1 to name2", "calls from name1 to name2", "name1 calls name2"),
    ("query", "queries", "db"),
    ("db call", "database calls", "db"),
    ("send", "sends", "publish"),
    ("http call", "http requests", "http"),
]
# What it did, what it does not do, and the state.
DEEDS = [
    ("failed", "fail", "failed"),
    ("errored", "error", "failed"),
    ("succeeded", "succeed", "ok"),
    ("timed out", "time out", "timeout"),
    ("threw an exception", "throw an exception", "exception"),
    ("returned num9", "return num9", "code num9"),
    ("returned a 5xx", "return a server error", "code 5xx"),
    ("got retried", "get retried", "retried"),
    ("took under dur1", "take less than dur1", "took under dur1"),
    ("took over dur1", "take more than dur1", "took over dur1"),
    ("took longer than dur1", "exceed dur1", "took over dur1"),
    ("finished within dur1", "finish within dur1", "took most dur1"),
    ("took at least dur1", "take dur1 or more", "took least dur1"),
]
AMOUNTS = [
    *(("num1", "num1"), ("exactly num1", "num1"), ("one", "1"), ("only one", "1"), ("more than one", "over 1")),
    *(("at most num1", "most num1"), ("no more than num1", "most num1"), ("no more than one", "most 1")),
    *(("at least num1", "least num1"), ("more than num1", "over num1"), ("fewer than num1", "under num1")),
]
TIMES = [("once", "1"), ("twice", "2"), ("num1 times", "num1")]


def about_a_state():
    (one, many, spans), (did, do, state), (amount, limit) = map(rng.choice, (THINGS, DEEDS, AMOUNTS))
    both = f"{spans} {state}".removeprefix("spans ")
    counted = one if amount.endswith("one") else many
    return [
        (f"{rng.choice(('every', 'each'))} {one} {did}", f"all {spans} are {state}"),
        (f"{rng.choice(('all', 'all the', 'all of the'))} {many} {did}", f"all {spans} are {state}"),
        (f"{many} {rng.choice(('always', 'should all', 'must'))} {do}", f"all {spans} are {state}"),
        (f"did {rng.choice((f'every {one}', f'all {many}'))} {do}", f"all {spans} are {state}"),
        (f"not {rng.choice((f'every {one}', f'all {many}'))} {did}", f"not all {spans} are {state}"),
        (f"{rng.choice((f'no {one}', f'no {many}', f'none of the {many}'))} {did}", f"no {both}"),
        (f"{many} {rng.choice(('never', 'must not', 'should never'))} {do}", f"no {both}"),
        (
            f"{rng.choice((f'some {many}', f'a {one}', f'one of the {many}', f'at least one {one}'))} {did}",
            f"some {both}",
        ),
        (f"did any {one} {do}", f"some {both}"),
        (f"{amount} {counted} {did}", f"count {both} is {limit}"),
        (f"how many {many} {did}", f"count {both}"),
        (f"most {many} {did}", f"share {spans} are {state} is over half"),
        (f"what share of {many} {did}", f"share {spans} are {state}"),
        (f"name1 {did} or name2 {did}", f"some name1 or name2 {state}"),
        (f"name1 or name2 {did}", f"some name1 or name2 {state}"),
    ]


def about_traces():
    amount, limit = rng.choice(AMOUNTS)
    noun, has = ("trace", "has") if amount.endswith("one") else ("traces", "have")
    thing, spans = rng.choice(
        (("errors", "failed"), ("timeouts", "timeout"), ("name1", "name1"), ("retries", "retried"))
    )
    return [
        (f"{amount} {noun} {has} {thing}", f"count requests with {spans} is {limit}"),
        (f"{amount} {noun} {has} no {thing}", f"count requests without {spans} is {limit}"),
        (f"how many traces have {thing}", f"count requests with {spans}"),
        (f"how many traces have no {thing}", f"count requests without {spans}"),
        (f"every trace has {thing}", f"all requests are with {spans}"),
        (f"name2 has {thing} or name3 has {thing}", f"some name2 or name3 {spans}"),
    ]


def about_calls():
    verb, relation = rng.choice((("call", "calls"), ("call", "calls"), ("hit", "calls"), ("trigger", "reaches")))
    (times, number), calls = rng.choice(TIMES), f"name1 {relation} name2"
    within = rng.choice(("in any trace", "in a request", "per request", "in one trace"))
    return [
        (f"name1 {rng.choice(('should', 'must', 'does'))} {verb} name2", f"some {calls}"),
        (f"name1 {rng.choice(('should not', 'must not', 'does not'))} {verb} name2", f"no {calls}"),
        (f"name1 always {verb}s name2", f"all name1 are {calls}"),
        (f"every name1 {rng.choice(('', 'request '))}{verb}s name2", f"all name1 are {calls}"),
        (f"name1 {verb}s name2 {rng.choice(('every time', 'at all times'))}", f"all name1 are {calls}"),
        (f"name1 {rng.choice((f'only {verb}s', f'{verb}s only'))} name2", "all name1 calls any are name2"),
        (f"name1 {rng.choice(('makes no calls', 'calls nothing', 'never calls anything'))}", "no name1 calls any"),
        (f"name1 never {verb}s name2 {rng.choice(('directly', 'itself'))}", "no name1 calls name2"),
        (f"name1 {verb}s name2 {times}", f"count {calls} is {number}"),
        (f"name1 isn't called more than {times} {within}", f"each count name1 is most {number}"),
        (f"name1 is called more than {times} in some trace", f"not each count name1 is most {number}"),
        (f"name1 never {verb}s name2 more than {times} {within}", f"each count {calls} is most {number}"),
    ]


def about_several():
    names = [f"name{at}" for at in range(2, rng.choice((4, 4, 5)))]
    every, either = (f"{' , '.join(names[:-1])} {word} {names[-1]}" for word in ("and", "or"))
    verb, (did, _, state), (_, many, spans) = rng.choice(("calls", "hits", "uses")), *map(rng.choice, (DEEDS, THINGS))
    part = f"count {f'{spans} {state}'.removeprefix('spans ')} is num1"
    forms = [
        (f"name1 {verb} {rng.choice(('', 'both '))}{every}", [f"some name1 calls {name}" for name in names]),
        (f"name1 never {verb} {either}", [f"no name1 calls {name}" for name in names]),
        (f"name1 only {verb} {every}", [f"all name1 calls any are {' or '.join(names)}"]),
        (f"name1 , {every} {rng.choice(('', 'all '))}{did}", [f"some {name} {state}" for name in ("name1", *names)]),
        (f"neither name1 nor name2 {did}", [f"no name1 {state}", f"no name2 {state}"]),
        (f"none of name1 , {either} {did}", [f"no {name} {state}" for name in ("name1", *names)]),
        (f"name1 {did} and nothing else did", [f"some name1 {state}", f"all {state} are name1"]),
        (f"num1 {rng.choice(('of', 'out of', 'of the'))} num2 {many} {did}", [part, f"count {spans} is num2"]),
    ]
    return [(sentence, " and ".join(clauses)) for sentence, clauses in forms]


def plain_claim():
    """A sentence and its query. Its placeholders may not yet be in order."""
    [kind] = rng.choices((about_a_state, about_calls, about_traces, about_several), (5, 2.5, 1, 1.5))
    return rng.choice(kind())
