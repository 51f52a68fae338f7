"""The many names that tables and flat JSON give to the same few fields."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

_NOISE = re.compile(r"[\W_]+")
# Kubernetes names a deployment's pods NAME-HASH-SUFFIX.
_POD = re.compile(r"(.+)-[a-z0-9]{6,10}-[a-z0-9]{5}")

SHARED = {
    "trace": "traceid oteltraceid ddtraceid contexttraceid xb3traceid mdctraceid operationid trace",
    "span": "spanid otelspanid ddspanid contextspanid xb3spanid mdcspanid",
    "service": "servicename service resourceservicename resourceattributesservicename processservicename"
    " otelservicename ddservice app appname application cloudrolename",
    "pod": "podname pod k8spodname kubernetespodname cmdbid",
}


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    return _NOISE.sub("", name).lower()


def locate(names: Iterable[str], aliases: Mapping[str, str]) -> dict[str, str]:
    """For each field that is present, the name that it goes by. Earlier aliases win."""
    present = {plain(name): name for name in reversed(list(names))}
    found = {
        field: next((present[alias] for alias in spellings.split() if alias in present), None)
        for field, spellings in aliases.items()
    }
    return {field: name for field, name in found.items() if name is not None}


@lru_cache(maxsize=4096)
def service_of_pod(pod: str) -> str:
    found = _POD.fullmatch(pod)
    return found[1] if found else pod
