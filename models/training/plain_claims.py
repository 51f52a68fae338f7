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
    clean = rng.choice(("error free", "free of errors", "without errors", "failure free"))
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
        (f"{rng.choice(('all ', 'all the ', ''))}{many} {rng.choice(('are', 'were'))} {clean}", f"no {spans} failed"),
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
    often = rng.choice(("num1 or more times", "at least num1 times", "num1 times or more"))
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
        (f"no calls {rng.choice(('are made', 'were made', 'go'))} to name1", "no name1"),
        (f"name1 waits {rng.choice(('for name2 to finish', 'until name2 is done'))}", "order end name2 then name1"),
        (
            f"{rng.choice(('some', 'at least one'))} name1 {verb}s name2 {often}",
            f"not each count {calls} is under num1",
        ),
        (f"name1 was {rng.choice(('called', 'run'))} {often} in some request", "not each count name1 is under num1"),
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


def about_each_request():
    """A fragment with no figure asks for one, and the same words with a figure are a claim."""
    most = rng.choice(("max", "most", "max number of", "average number of", "avg", "highest number of", "fewest"))
    within = rng.choice(("in a single request", "in one trace", "per request", "in any one request", "per trace"))
    (_, many, spans), (amount, limit) = rng.choice(THINGS[:1] + THINGS[3:]), rng.choice(AMOUNTS)
    asking = rng.choice(("", "", "what 's the ", "what is the "))
    return [
        (f"{asking}{most} {many} {within}", f"each count {spans}"),
        (f"{asking}{most} name1 calls the name2 makes {within}", "each count name2 calls name1"),
        (f"{asking}{most} name1 calls made by {rng.choice(('one', 'a'))} name2 request", "each count name1 with name2"),
        (f"how many name1 calls does {rng.choice(('one', 'a', 'each'))} name2 make", "each count name1 with name2"),
        (f"{amount} {many} {within}", f"each count {spans} is {limit}"),
        (
            f"how many requests {rng.choice(('make', 'have', 'ran'))} more than num1 {many}",
            f"by trace count {spans} is over num1",
        ),
        (f"do {many} ever {rng.choice(('overlap', 'run concurrently'))} within a request", f"parallel {spans}"),
        (
            f"which {rng.choice(('endpoint', 'route'))} {rng.choice(('triggers', 'leads to'))} name1",
            "list operation requests with name1",
        ),
        (
            f"{rng.choice(('can', 'does', 'can a'))} name1 {rng.choice(('trigger', 'reach', 'lead to'))} name2",
            "some name1 reaches name2",
        ),
        (
            f"which service has the {rng.choice(('longest', 'slowest'))} {rng.choice(('', 'single '))}span",
            "top service max spans",
        ),
    ]


def about_times():
    (_, many, spans), (did, do, state) = rng.choice(THINGS), rng.choice(DEEDS[:7])
    said, scope = rng.choice(
        (
            *(
                ("at or after clock1", "after clock1"),
                ("from clock1 on", "after clock1"),
            ),
            ("up to clock1", "before clock1"),
            *(("at the end", "finally"), ("by the end of the export", "finally"), ("at the start", "initially")),
        )
    )
    period = rng.choice(("between clock1 and clock2", "from clock1 to clock2"))
    before = rng.choice(("before", "before clock1", "earlier"))
    word, change = rng.choice((("slower", "rose"), ("faster", "fell")))
    return [
        (f"how many {many} {rng.choice(('started', 'came in', 'were there'))} {said}", f"count {spans} {scope}"),
        (f"no {many} {did} {said}", f"no {spans} {state} {scope}"),
        (f"did {many} still {do} {said}", f"some {spans} {state} {scope}"),
        (f"{many} were {word} {period} than {before}", f"{change} time {spans} during clock1 clock2"),
        (f"name1 latency {period} was num1 x what it was {before}", "rose num1 times time name1 during clock1 clock2"),
    ]


def about_queues():
    picks = rng.choice(("picks up", "picked up", "starts on", "gets to"))
    waited = rng.choice(("waited", "sat in the queue for", "were queued for", "were delayed by"))
    return [
        (f"name1 {rng.choice(('', 'always '))}{picks} messages within dur1", "all name1 consume are waited most dur1"),
        (f"name1 {rng.choice(('', 'always '))}processes messages within dur1", "all name1 consume are took most dur1"),
        (f"how many name1 messages {waited} more than dur1", "count name1 consume waited over dur1"),
        (f"no messages {waited} over dur1", "no consume waited over dur1"),
        ("how long does name1 take to process a message", "time name1 consume"),
    ]


def about_amounts():
    key, thing = rng.choice((("tokens", "prompt"), ("rows", "result"), ("items", "cart"), ("bytes", "response")))
    most = rng.choice(("biggest", "largest", "longest"))
    return [
        (f"the {most} {thing} , in {key}", f"max of * {key} * * {thing} *"),
        (f"the {thing} was under num1 {key}", f"max of * {key} * * {thing} * is under num1"),
    ]


def plain_claim():
    """A sentence and its query. Its placeholders may not yet be in order."""
    kinds = {about_a_state: 4, about_calls: 3, about_traces: 1, about_several: 1.5}
    kinds |= {about_each_request: 2, about_times: 1.2, about_queues: 0.6, about_amounts: 0.2}
    return rng.choice(rng.choices(list(kinds), list(kinds.values()))[0]())
