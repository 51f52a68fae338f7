"""What a file that is in no format of ours seems to be, so that its owner knows what to export instead."""

import re

from .omissions import quoted

_LOOKED_AT = 64 * 1024
_KNOWN = {
    rb'"TraceSummaries"\s*:': "X-Ray's list of trace summaries. Pass their ids to `aws xray batch-get-traces`",
    rb'"Services"\s*:[\s\S]*"Edges"\s*:': "X-Ray's service graph. Export traces with `aws xray batch-get-traces`",
    rb'"traceEvents"\s*:|"ph"\s*:\s*"[BEXiM]"': "a profile in Chrome's trace event format",
    rb'"log"\s*:\s*\{[\s\S]*"entries"\s*:\s*\[': "a browser's HAR recording",
    rb'"segmentId"\s*:|"traceSegmentId"\s*:': "a SkyWalking trace",
    rb'"operation_ParentId"': "an Application Insights query result",
    rb'"contexts"\s*:[\s\S]*"trace"\s*:': "a Sentry event",
    rb'"projectId"\s*:[\s\S]*"spans"\s*:': "a Google Cloud Trace export",
    rb'"duration\.ms"\s*:': "a New Relic trace",
    rb'"binaryAnnotations"\s*:': "in Zipkin's v1 format. Export it from /api/v2",
    rb'\A\s*\{\s*"metadata"\s*:\s*\{[^\n]*"agent"': "what an Elastic agent sends. Export from Elasticsearch",
    rb'"alerts"\s*:\s*\[': "an Alertmanager payload, which `watch` takes",
    rb'"panels"\s*:\s*\[': "a Grafana dashboard. Export a panel's data from its inspector",
    rb'"aggregations"\s*:\s*\{|"buckets"\s*:\s*\[': "an aggregation, with figures in place of spans",
    rb'\A\s*\{\s*"data"\s*:\s*null\s*,[^\[]*"errors"\s*:\s*\[\s*\{': "the answer to a query that failed, with no spans",
    rb"\APAR1": "a Parquet table. Save it as CSV",
    rb"\ASQLite format 3": "an SQLite database",
    rb"\A(?:\xd4\xc3\xb2\xa1|\xa1\xb2\xc3\xd4|\n\r\r\n)": "a packet capture",
    rb"\A(?:PK\x03\x04|7z\xbc\xaf|[\s\S]{257}ustar)": "an archive. Unpack it first",
    rb"(?i)\A\s*<(?:!doctype )?html": "a web page, such as the one that a failed download leaves",
}
READ = "OTLP, Tempo, Jaeger, Zipkin, Grafana, X-Ray, Datadog or Elastic APM, a CSV table of spans, or a log"


def not_recognised(name: str, data: bytes | bytearray) -> str:
    return f"{name} is not an export in a format that can be read. It seems to be {seeming(data)}. Supply {READ}."


def known_as(data: bytes | bytearray) -> str:
    return next((words for mark, words in _KNOWN.items() if re.search(mark, data[:_LOOKED_AT])), "")


def seeming(data: bytes | bytearray) -> str:
    head = bytes(data[:_LOOKED_AT])
    if known := known_as(head):
        return known
    if b"\0" in head:
        return "binary data"
    text = head.decode(errors="replace").lstrip("\ufeff \t\r\n")
    if not text.startswith(("{", "[")):
        first = text.partition("\n")[0].strip()
        kind = "a table whose header is" if re.search(r"([,;\t]).*\1", first) else "text that begins"
        return f"{kind} {quoted(first, 80)}"
    keys = list(dict.fromkeys(re.findall(r'"([\w.@-]{1,40})"\s*:', text)))
    kind = "another tool's traces, in JSON" if re.search(r"(?i)span|trace|segment", " ".join(keys)) else "JSON"
    return f"{kind} with the keys {', '.join(keys[:6])}" if keys else kind
