"""Simulate three invented microservice systems and write OTLP JSON exports with known faults.

Usage: python simulated_incidents.py FOLDER
It writes a baseline, ten incidents and two healthy days per system, and answers.jsonl.
"""

import json
import random
import sys
from collections import defaultdict, namedtuple
from datetime import UTC, datetime, timedelta
from pathlib import Path

SEED = 48271
EXPORT_MS = 600_000
BASELINE_START = datetime(2025, 3, 10, 14, tzinfo=UTC)
SERVER, CLIENT, PRODUCER, CONSUMER = 2, 3, 4, 5
STORE_MS = {"redis": 0.7, "postgresql": 4, "mysql": 5, "mongodb": 6, "elasticsearch": 18}
WARNINGS = ["deprecated header X-Client-Id in request", "connection pool above 70%", "config refresh was slow"]
EXCEPTIONS = [
    ("NullPointerException", "region is null"),
    ("IllegalStateException", "unknown schema version 7"),
    ("NumberFormatException", "empty string"),
    ("IndexOutOfBoundsException", "index 0, length 0"),
]

# An operation is "service name": (median own ms, *steps). A step is an operation or a datastore call,
# "0.3? step" runs with that probability, and a list runs in parallel. A "process" operation consumes a queue.
# A fault is (type, service, share of that service's calls affected while the fault is active).
System = namedtuple("System", "name has_logs mix operations faults")
SYSTEMS = [
    System(
        "grocer",
        True,
        {"edge GET /products/{id}": 4, "edge GET /basket": 2.5, "edge POST /orders": 3},
        {
            "edge GET /products/{id}": (
                3,
                "auth GET /verify",
                ["catalog GET /items/{id}", "0.7? suggest GET /related"],
            ),
            "edge GET /basket": (3, "auth GET /verify", "basket GET /baskets/{id}"),
            "edge POST /orders": (4, "auth GET /verify", "orders POST /orders"),
            "auth GET /verify": (2, "redis GET session", "0.15? postgresql SELECT users"),
            "catalog GET /items/{id}": (6, "postgresql SELECT items", ["pricing POST /quote", "stock GET /levels"]),
            "suggest GET /related": (22, "elasticsearch search items"),
            "basket GET /baskets/{id}": (4, "redis HGETALL basket", "0.9? pricing POST /quote"),
            "pricing POST /quote": (7, "redis GET price", "0.3? postgresql SELECT prices"),
            "stock GET /levels": (3, "mysql SELECT levels"),
            "stock POST /reserve": (5, "mysql SELECT levels", "mysql UPDATE levels"),
            "orders POST /orders": (
                9,
                "basket GET /baskets/{id}",
                "stock POST /reserve",
                "payments POST /charge",
                "postgresql INSERT orders",
                "picking process orders",
            ),
            "payments POST /charge": (55, "risk POST /score", "postgresql INSERT charges"),
            "risk POST /score": (16, "redis GET velocity"),
            "picking process orders": (12, "mongodb insert picklists", "mailer POST /send"),
            "mailer POST /send": (30,),
        },
        [
            ("network_delay", "pricing", 1),
            ("cpu_saturation", "catalog", 1),
            ("slow_query", "stock", 1),
            ("exception_logged_propagating", "risk", 1),
            ("exception_silent_swallowed", "suggest", 1),
            ("timeout", "payments", 0.7),
            ("partial_failure", "auth", 0.12),
            ("early_return", "orders", 1),
            ("retry_storm", "basket", 0.65),
            ("n_plus_one", "picking", 1),
        ],
    ),
    System(
        "clinic",
        True,
        {"portal GET /slots": 4, "portal POST /visits": 2.5, "portal GET /chart": 3.5},
        {
            "portal GET /slots": (6, "api GET /v2/slots"),
            "portal POST /visits": (8, "api POST /v2/visits"),
            "portal GET /chart": (10, "api GET /v2/chart"),
            "api GET /v2/slots": (2, "0.5? identity GET /token", "schedule GET /slots"),
            "api POST /v2/visits": (3, "identity GET /token", "schedule POST /book", "0.8? reminders POST /plan"),
            "api GET /v2/chart": (4, "identity GET /token", "records GET /charts/{id}"),
            "identity GET /token": (5, "redis GET token"),
            "schedule GET /slots": (14, "roster GET /shifts", "postgresql SELECT slots"),
            "schedule POST /book": (10, ["roster GET /shifts", "billing POST /estimate"], "postgresql UPDATE slots"),
            "roster GET /shifts": (4, "redis GET shifts", "0.4? mysql SELECT shifts"),
            "billing POST /estimate": (12, "coverage GET /plans/{id}", "postgresql SELECT tariffs"),
            "coverage GET /plans/{id}": (70, "consent GET /grants", "mongodb find plans"),
            "records GET /charts/{id}": (18, "consent GET /grants", ["mongodb find charts", "0.75? labs GET /results"]),
            "consent GET /grants": (3, "postgresql SELECT grants", "audit POST /events"),
            "labs GET /results": (25, "mysql SELECT results"),
            "audit POST /events": (2, "postgresql INSERT events"),
            "reminders POST /plan": (6, "redis ZADD due"),
        },
        [
            ("network_delay", "records", 1),
            ("cpu_saturation", "api", 1),
            ("lock_contention", "schedule", 0.4),
            ("exception_silent_propagating", "billing", 1),
            ("exception_logged_swallowed", "audit", 1),
            ("timeout", "labs", 1),
            ("partial_failure", "roster", 0.25),
            ("early_return", "consent", 0.8),
            ("retry_storm", "identity", 0.55),
            ("n_plus_one", "records", 1),
        ],
    ),
    System(
        "transit",
        False,
        {"gateway GET /routes": 4, "gateway GET /board": 3, "gateway POST /tickets": 2.5, "gateway GET /status": 0.7},
        {
            "gateway GET /routes": (2, "planner POST /plan"),
            "gateway GET /board": (2, ["stops GET /stops/{id}", "vehicles GET /positions", "0.6? alerts GET /active"]),
            "gateway POST /tickets": (3, "tickets POST /issue"),
            "gateway GET /status": (1,),
            "planner POST /plan": (45, "stops GET /stops/{id}", ["vehicles GET /positions", "fares GET /fare"]),
            "stops GET /stops/{id}": (3, "redis GET stop", "0.25? postgresql SELECT stops"),
            "vehicles GET /positions": (8, "mongodb find positions"),
            "alerts GET /active": (4, "elasticsearch search alerts"),
            "fares GET /fare": (5, "postgresql SELECT zones"),
            "tickets POST /issue": (
                11,
                "fares GET /fare",
                "wallet POST /debit",
                "signer POST /sign",
                "redis SET ticket",
            ),
            "wallet POST /debit": (9, "mysql SELECT balances", "mysql UPDATE balances"),
            "signer POST /sign": (14,),
        },
        [
            ("network_delay", "signer", 1),
            ("cpu_saturation", "vehicles", 1),
            ("slow_query", "wallet", 1),
            ("exception_silent_propagating", "tickets", 0.8),
            ("lock_contention", "fares", 0.3),
            ("timeout", "stops", 0.35),
            ("partial_failure", "planner", 0.38),
            ("early_return", "planner", 0.6),
            ("retry_storm", "alerts", 0.7),
            ("n_plus_one", "fares", 1),
        ],
    ),
]
Fault = namedtuple("Fault", "type service share onset end severity", defaults=("none", None, 0, None, None, 0))


def attributes(values):
    return [
        {"key": key, "value": {"intValue" if isinstance(value, int) else "stringValue": str(value)}}
        for key, value in values.items()
    ]


class Export:
    """Ten minutes of one system's traffic. Times are milliseconds since the start of the export."""

    def __init__(self, rng, system, start, fault, is_baseline=False):
        self.rng, self.system, self.start, self.fault = rng, system, start, fault
        self.spans, self.logs = defaultdict(list), defaultdict(list)
        services = sorted({operation.split()[0] for operation in system.operations})
        self.pace = {service: rng.uniform(0.96, 1.04) for service in services}
        if not is_baseline:
            self.pace[rng.choice([s for s in services if s != fault.service])] = rng.uniform(1.2, 1.6)
        self.exception, self.requests, self.hit = rng.choice(EXCEPTIONS), rng.randint(250, 400), 0
        weights = [weight * rng.uniform(0.8, 1.2) for weight in system.mix.values()]
        error_rate = rng.uniform(0.002, 0.01)
        for arrival in sorted(rng.uniform(0, EXPORT_MS) for _ in range(self.requests)):
            entry = rng.choices(list(system.mix), weights)[0]
            self.trace_id, self.touched = f"{rng.getrandbits(128):032x}", False
            self.unlucky = rng.choice(self.path_from(entry)) if rng.random() < error_rate else None
            self.serve(entry, "", arrival)
            self.hit += self.touched

    def path_from(self, operation):
        steps = self.system.operations[operation][1:]
        steps = [s.split("? ")[-1] for step in steps for s in (step if isinstance(step, list) else [step])]
        return [operation] + [found for s in steps if s in self.system.operations for found in self.path_from(s)]

    def latency(self, median, sigma=0.4):
        tail = self.rng.uniform(2, 5) if self.rng.random() < 0.02 else 1
        return median * self.rng.lognormvariate(0, sigma) * tail

    def fault_size(self, low, high):
        """Draw a value scattered around the point between low and high that this incident's severity picks."""
        return low * (high / low) ** self.fault.severity * self.rng.lognormvariate(0, 0.2)

    def draw_fault(self, service, now):
        """Return the type of the fault that strikes this call, or an empty string."""
        active = service == self.fault.service and (self.fault.onset or 0) <= now < (self.fault.end or float("inf"))
        return self.fault.type if active and self.rng.random() < self.fault.share else ""

    def nanos(self, ms):
        return str(int(self.start.timestamp()) * 10**9 + round(ms * 1e6))

    def open_span(self, service, name, kind, parent, now):
        span = {
            "traceId": self.trace_id,
            "spanId": f"{self.rng.getrandbits(64):016x}",
            "parentSpanId": parent,
            "name": name,
            "kind": kind,
            "startTimeUnixNano": self.nanos(now),
        }
        self.spans[service].append(span)
        return span

    def close_span(self, span, now, tags, failed=False):
        span.update(endTimeUnixNano=self.nanos(now), attributes=attributes(tags), status={"code": 2} if failed else {})

    def log(self, service, span, now, level, text):
        self.logs[service].append(
            {
                "timeUnixNano": self.nanos(now),
                "severityNumber": {"INFO": 9, "WARN": 13, "ERROR": 17}[level],
                "severityText": level,
                "body": {"stringValue": text},
                "traceId": self.trace_id,
                "spanId": span["spanId"],
            }
        )

    def serve(self, operation, parent, now, effect=""):
        """Run a handler and everything it calls. Return its end time and HTTP status."""
        rng, status = self.rng, 200
        service, verb, target = operation.split()
        median, *steps = self.system.operations[operation]
        effect = effect if parent else self.draw_fault(service, now)
        span = self.open_span(service, f"{verb} {target}", CONSUMER if verb == "process" else SERVER, parent, now)
        own = self.latency(median) * self.pace[service]
        if effect == "cpu_saturation":
            own = own * self.fault_size(2.5, 7) + rng.expovariate(1 / self.fault_size(10, 50))
        if rng.random() < 0.003:
            own += self.latency(220, 0.6)
        now += own * 0.6 + (self.fault_size(2500, 6000) if effect == "timeout" else 0)
        if effect.startswith("exception"):
            status, steps = 500, steps[: len(steps) // 2]
        elif effect in ("partial_failure", "retry_storm"):
            status, steps = (500 if effect == "partial_failure" else 503), []
        elif effect == "early_return":
            steps = steps[: len(steps) // 2]
        elif operation == self.unlucky:
            status, steps, self.unlucky = 500, [], None
            self.log(service, span, now, "ERROR", "request failed: connection reset by peer")
        elif not parent and verb == "GET" and rng.random() < 0.012:
            status, steps = 404, []
        self.touched |= effect not in ("", "slow_query", "lock_contention", "n_plus_one")
        for step in steps:
            branches = step if isinstance(step, list) else [step]
            results = [self.run_step(service, span, s, now + rng.uniform(0.02, 0.2), effect) for s in branches]
            now = max(end for end, _ in results)
            if not all(ok for _, ok in results):
                status = 500 if parent else 502
                break
        now += own * 0.4
        if effect.startswith("exception_logged"):
            kind, message = self.exception
            self.log(service, span, now, "ERROR", f"unhandled {kind} in {verb} {target}: {message}")
            span["events"] = [
                {
                    "timeUnixNano": self.nanos(now),
                    "name": "exception",
                    "attributes": attributes({"exception.type": kind, "exception.message": message}),
                }
            ]
        if rng.random() < 0.015:
            self.log(service, span, now, "WARN", rng.choice(WARNINGS))
        if not parent or verb != "GET":
            self.log(service, span, now, "INFO", f"handled {verb} {target} ref={rng.randrange(10**6)}")
        http = {"http.request.method": verb, "http.route": target, "http.response.status_code": status}
        queue = {"messaging.system": "kafka", "messaging.destination.name": target}
        self.close_span(span, now, queue if verb == "process" else http, status >= 500)
        return now, status

    def run_step(self, service, parent, step, now, effect):
        """Run one step of a handler. Return its end time and whether the handler can carry on."""
        chance, _, step = step.rpartition("? ")
        if chance and self.rng.random() > float(chance):
            return now, True
        peer, verb, target = step.split()
        if peer in STORE_MS:
            return self.query(service, parent, step, now, effect), True
        if verb != "process":
            return self.call(service, parent, step, now)
        span = self.open_span(service, f"publish {target}", PRODUCER, parent["spanId"], now)
        now += self.latency(2)
        self.close_span(span, now, {"messaging.system": "kafka", "messaging.destination.name": target})
        delivery = now + self.latency(40, 0.8)
        self.serve(step, span["spanId"], delivery, self.draw_fault(peer, delivery))
        return now, True

    def query(self, service, parent, step, now, effect):
        store, verb, table = step.split()
        effect = "" if store == "redis" else effect
        for _ in range(max(3, round(self.fault_size(6, 25))) if effect == "n_plus_one" else 1):
            span = self.open_span(service, f"{verb} {table}", CLIENT, parent["spanId"], now)
            now += self.latency(STORE_MS[store], 0.5) * self.pace[service]
            now += self.fault_size(40, 400) if effect == "slow_query" else 0
            now += self.fault_size(300, 1500) * self.rng.uniform(0.2, 1) if effect == "lock_contention" else 0
            self.close_span(span, now, {"db.system": store, "db.operation.name": verb, "db.collection.name": table})
            now += self.latency(0.05)
        self.touched |= effect in ("slow_query", "lock_contention", "n_plus_one")
        return now

    def call(self, service, parent, step, now):
        """Make an HTTP call, with a deadline and up to four retries on 503."""
        peer, verb, target = step.split()
        for attempt in range(5):
            effect = self.draw_fault(peer, now)
            span = self.open_span(service, f"{verb} {target}", CLIENT, parent["spanId"], now)
            delay = self.fault_size(30, 300) if effect == "network_delay" else 0
            end, status = self.serve(step, span["spanId"], now + self.latency(0.5) + delay / 2, effect)
            end += self.latency(0.5) + delay / 2
            values = {"http.request.method": verb, "server.address": peer}
            deadline = now + (1500 if effect == "timeout" else 10_000) + self.latency(1)
            if end > deadline:
                self.close_span(span, deadline, {**values, "error.type": "timeout"}, True)
                self.log(service, parent, deadline, "ERROR", f"deadline exceeded calling {peer}")
                return deadline, False
            self.close_span(span, end, {**values, "http.response.status_code": status}, status >= 400)
            if status != 503 or attempt == 4:
                break
            self.log(service, parent, end, "WARN", f"retrying {verb} {target}, attempt {attempt + 2}")
            now = end + self.latency(10 * 2**attempt)
        ok = status < 500 or effect.endswith("swallowed")
        if not ok:
            self.log(service, parent, end, "ERROR", f"upstream call returned {status}")
        return end, ok

    def write(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        files = [("traces.json", "Spans", "spans", self.spans), ("logs.json", "Logs", "logRecords", self.logs)]
        for name, signal, key, by_service in files if self.system.has_logs else files[:1]:
            resources = [
                {
                    "resource": {"attributes": attributes({"service.name": service})},
                    f"scope{signal}": [{"scope": {"name": "instrumentation"}, key: records}],
                }
                for service, records in sorted(by_service.items())
            ]
            (folder / name).write_text(json.dumps({f"resource{signal}": resources}, separators=(",", ":")))


def plan_cases(rng, system):
    """Time the system's faults, add two healthy days, and shuffle so that a folder's number reveals nothing."""
    timings = ["throughout"] * 3 + ["starts"] * 3 + ["ends too"] * 3 + ["starts" if system.has_logs else "throughout"]
    rng.shuffle(timings)
    cases = [Fault(), Fault()]
    for spec, timing in zip(system.faults, timings, strict=False):
        onset = None if timing == "throughout" else rng.randint(70, 440 if timing == "starts" else 300) * 1000
        end = onset + rng.randint(110, 240) * 1000 if timing == "ends too" else None
        cases.append(Fault(*spec, onset, end, rng.random()))
    rng.shuffle(cases)
    return cases


def iso_time(start, ms):
    return None if ms is None else (start + timedelta(milliseconds=ms)).strftime("%Y-%m-%dT%H:%M:%SZ")


def main(folder):
    answers = []
    for system in SYSTEMS:
        rng, baseline = random.Random(f"{SEED} {system.name}"), f"{system.name}-baseline"
        Export(rng, system, BASELINE_START, Fault(), is_baseline=True).write(folder / baseline)
        for number, fault in enumerate(plan_cases(rng, system), 1):
            start = BASELINE_START + timedelta(days=number, seconds=rng.randint(-7200, 7200))
            case, export = f"{system.name}-{number:02}", Export(rng, system, start, fault)
            export.write(folder / case)
            answers.append(
                {
                    "case": case,
                    "baseline": baseline,
                    "service": fault.service,
                    "fault_type": fault.type,
                    "onset": iso_time(start, fault.onset),
                    "end": iso_time(start, fault.end),
                    "hit": export.hit,
                    "requests": export.requests,
                }
            )
    (folder / "answers.jsonl").write_text("".join(json.dumps(answer) + "\n" for answer in answers))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: python simulated_incidents.py FOLDER")
    main(Path(sys.argv[1]))
