"""Writes checkout.json: four invented checkout traces, as an OpenTelemetry Collector would export them.

In the third, the first charge times out, checkout retries, and the card is charged twice, so a refund follows.
"""

import json
import random
from collections import defaultdict
from pathlib import Path

START_NS = 1_773_480_600 * 10**9
SERVER, CLIENT = 2, 3
VERSIONS = {
    "frontend": "3.8.1",
    "auth": "1.14.0",
    "cart": "2.2.5",
    "checkout": "4.1.0",
    "payment": "2.9.3",
    "db": "16.4",
    "email": "1.3.2",
}
rng = random.Random(7)
spans = defaultdict(list)


def pairs(values):
    return [
        {"key": key, "value": {"intValue": str(value)} if isinstance(value, int) else {"stringValue": value}}
        for key, value in values.items()
    ]


class Trace:
    def __init__(self, second):
        self.id = f"{rng.getrandbits(128):032x}"
        self.zero = START_NS + second * 10**9

    def time(self, ms):
        return str(self.zero + round(ms * 10**6))

    def span(self, parent, service, name, kind, start, end, attributes, error=None):
        span = {"traceId": self.id, "spanId": f"{rng.getrandbits(64):016x}", "parentSpanId": parent}
        span |= {"name": name, "kind": kind, "startTimeUnixNano": self.time(start), "endTimeUnixNano": self.time(end)}
        span |= {"attributes": pairs(attributes), "status": {"code": 2, "message": error} if error else {}}
        if error:
            details = pairs({"exception.type": "DeadlineExceeded", "exception.message": error})
            span["events"] = [{"timeUnixNano": self.time(end), "name": "exception", "attributes": details}]
        spans[service].append(span)
        return span["spanId"]

    def rpc(self, parent, caller, callee, method, start, end, error=None, **details):
        """Both halves of a gRPC call. Returns the server's."""
        service = f"shop.{callee.title()}Service"
        name = f"{service}/{method}"
        attributes = {"rpc.system": "grpc", "rpc.service": service, "rpc.method": method}
        attributes["rpc.grpc.status_code"] = 4 if error else 0
        client = self.span(parent, caller, name, CLIENT, start, end, attributes, error and "context deadline exceeded")
        attributes |= {f"app.{key}": value for key, value in details.items()}
        return self.span(client, callee, name, SERVER, start + 0.9, end - 0.7, attributes, error)

    def query(self, parent, name, text, start, end):
        self.span(parent, "db", name, SERVER, start, end, {"db.system.name": "postgresql", "db.query.text": text})


def checkout(second, order, cents, timeout=False):
    trace = Trace(second)
    auth_end = 3 + rng.uniform(14, 22)
    cart_end = auth_end + rng.uniform(24, 38)
    charge_start = cart_end + 5 + (2100 if timeout else 0)
    charge_end = charge_start + rng.uniform(150, 230)
    saved = charge_end + rng.uniform(18, 34)
    settled = saved + (164 if timeout else 0)
    mailed = settled + rng.uniform(40, 65)

    http = {"http.request.method": "POST", "http.route": "/api/checkout", "http.response.status_code": 200}
    root = trace.span("", "frontend", "POST /api/checkout", SERVER, 0, mailed + 6, http)
    trace.rpc(root, "frontend", "auth", "VerifyToken", 3, auth_end)
    cart = trace.rpc(root, "frontend", "cart", "GetCart", auth_end + 1, cart_end)
    trace.query(cart, "SELECT cart_items", "SELECT * FROM cart_items WHERE cart_id = $1", auth_end + 4, cart_end - 5)
    placed = trace.rpc(root, "frontend", "checkout", "PlaceOrder", cart_end + 1, mailed + 3, order_id=order)
    if timeout:
        error = "card processor timed out after 2000 ms"
        trace.rpc(placed, "checkout", "payment", "Charge", cart_end + 4, cart_end + 2006, error, amount_cents=cents)
    trace.rpc(placed, "checkout", "payment", "Charge", charge_start, charge_end, amount_cents=cents)
    trace.query(placed, "INSERT orders", "INSERT INTO orders (id, total) VALUES ($1, $2)", charge_end + 2, saved)
    if timeout:
        trace.rpc(placed, "checkout", "payment", "Refund", saved + 2, settled, reason="duplicate charge")
    trace.rpc(placed, "checkout", "email", "SendConfirmation", settled + 1, mailed)


if __name__ == "__main__":
    checkout(0, "A-10481", 4599)
    checkout(17, "A-10482", 12850)
    checkout(41, "A-10483", 7320, timeout=True)
    checkout(68, "A-10484", 2199)
    blocks = [
        {
            "resource": {"attributes": pairs({"service.name": service, "service.version": version})},
            "scopeSpans": [{"scope": {"name": f"shop.{service}"}, "spans": spans[service]}],
        }
        for service, version in VERSIONS.items()
    ]
    Path(__file__).with_name("checkout.json").write_text(json.dumps({"resourceSpans": blocks}, indent=1) + "\n")
