"""Ten minutes of a small shop from 14:00. Three requests fail from 14:02, and then two wait for the database."""

from incidents.reviews import export, line, span

from verify_tui.schema import SpanEvent

START_MS = 1_773_496_800_000


def _span(parent, service, name, start, end, kind="server", error=False, **attributes):
    made = span(parent, service, name, 0, 0, error, kind)
    made.start_ns, made.end_ns = (START_MS + start) * 10**6, (START_MS + end) * 10**6
    made.attributes = {key.replace("_", ".", 1): value for key, value in attributes.items()}
    return made


def _order(at, fails, wait):
    tenant, code = ("acme", 500) if fails else ("other", 200)
    root = _span(None, "gateway", "POST", at, at + wait + 20, "server", fails, http_route="/orders", tenant=tenant)
    root.attributes["http.status_code"] = code
    work = _span(root, "orders", "Place", at + 2, at + wait + 15, error=fails)
    query = _span(work, "orders", "query", at + 3, at + 3 + wait, "client", db_statement="SELECT * FROM orders")
    sent = _span(work, "servicea", "send", at + wait + 5, at + wait + 6, "producer", messaging_system="kafka")
    taken = _span(sent, "mailer", "take", at + wait + 2006, at + wait + 2010, "consumer", messaging_system="kafka")
    return [root, work, query, sent, taken, line(work, "info", "placed")]


def _search(at):
    root = _span(None, "gateway", "GET", at, at + 70, http_route="/search", http_status_code=200)
    work = _span(root, "search", "Find", at + 2, at + 68, llm_prompt_tokens=120)
    work.events = [SpanEvent("cache_miss", work.start_ns, {})]
    starts = range(at + 4, at + 64, 10)
    return [root, work, *(_span(work, "search", "query", s, s + 8, "client", db_statement="SELECT 1") for s in starts)]


def incident():
    orders = (_order(minute * 60_000, minute in (2, 3, 4), 3000 if minute in (5, 6) else 10) for minute in range(10))
    searches = (_search(minute * 60_000 + 30_000) for minute in range(10))
    return export(*(item for request in (*orders, *searches) for item in request))
