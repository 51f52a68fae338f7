"""Things that people name by what they are, and that spans record in attributes: Kafka, Redis, an INSERT, a POST."""

import re
from collections.abc import Callable

from ..rules import tree as t

SYSTEMS = (
    r"postgres(?:ql)?|mysql|mariadb|sqlite|mssql|oracle|mongo(?:db)?|cassandra|dynamo(?:db)?|elasticsearch|opensearch"
    r"|clickhouse|redis|valkey|memcached?|kafka|rabbit(?:mq)?|activemq|sqs|nats|pulsar"
)
_SYSTEM_FIELDS = (
    *(f"span.{key}" for key in ("db.system", "db.system.name", "db.type", "messaging.system", "peer.service")),
    t.SERVICE,
)
_STATEMENTS = ("span.db.statement", "span.db.query.text", "span.sql.query", "span.cassandra.query")
_METHODS = ("span.http.method", "span.http.request.method")


def technology(typed: str, keys: Callable[[], list[str]]) -> t.Condition | None:
    if re.fullmatch(SYSTEMS, typed):
        stem = re.sub(r"(?<=postgres)ql$|(?<=mongo)db$|(?<=rabbit)mq$", "", typed)
        tests = [t.Compare(field, "=~", f"(?i)(.*[^a-z])?{stem}.*") for field in _SYSTEM_FIELDS]
        own = (key for key in keys() if re.match(rf"(messaging\.|db\.)?{stem}\w*\.", key))
        return t.any_of(*tests, *(t.Compare(f"span.{key}", "!=", None) for key in own))
    if match := re.fullmatch(
        r"(?:(sql |db )|(http ))?(select|insert|update|delete|get|post|put|patch)s?( statements?)?", typed
    ):
        sql = [t.Compare(field, "=~", rf"(?is)\s*{match[3]}\s.*") for field in _STATEMENTS]
        sql.append(t.Compare("span.db.operation.name", "=~", f"(?i){match[3]}"))
        http = [t.Compare(field, "=~", f"(?i){match[3]}") for field in _METHODS]
        named = t.Compare("name", "=~", rf"(?i)(sql |http )?{match[3]}( .*)?")
        in_sql = match[3] in ("select", "insert", "update", "delete") and not match[2]
        in_http = match[3] not in ("select", "insert", "update") and not match[1] and not match[4]
        return t.any_of(*sql * in_sql, *http * in_http, named)
    if typed in ("cache", "caches"):
        return t.any_of(*(t.Compare(field, "=~", "(?i).*(redis|valkey|memcached).*") for field in _SYSTEM_FIELDS))
    if typed in ("llm", "llms", "language model"):
        models = (key for key in keys() if re.fullmatch(r"(gen_ai|llm)\.(\w+\.)?model(_name)?", key))
        return t.any_of(
            *(t.Compare(f"span.{key}", "!=", None) for key in {"gen_ai.request.model": 1, **dict.fromkeys(models)})
        )
    if typed == "grpc":
        systems = [t.Compare(f"span.{key}", "=", "grpc") for key in ("rpc.system", "rpc.system.name")]
        return t.any_of(*systems, t.Compare("name", "=~", r".*\.\w*Service/\w+"))
    return None
