#!/bin/sh
# Installs from a bundle and uses the app with no network, no compiler and no ensurepip, tracing every socket.
# Usage: sh benchmarks/air_gap.sh BUNDLE      Needs Linux, unshare and strace. PYTHON chooses the interpreter.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
bundle=$(cd "${1:?Give a folder made by verify-tui bundle.}" && pwd)

if [ "${2-}" != --isolated ]; then
    [ "$(id -u)" = 0 ] || as_root=--map-root-user
    exec unshare --net --mount ${as_root-} sh "$0" "$bundle" --isolated
fi
[ "$(sed -n 's/^ *\([^ ]*\):.*/\1/p' /proc/net/dev)" = lo ] || { echo "This namespace has a network." >&2; exit 2; }

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/path" "$work/home" "$work/empty"
strace=$(command -v strace)
python=$("${PYTHON:-python3}" -c 'import os, sys; print(os.path.realpath(sys.executable))')
ln -s "$python" "$work/path/python3"  # all that is on the PATH
ensurepip=$("$python" -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')/ensurepip
[ ! -d "$ensurepip" ] || mount --bind "$work/empty" "$ensurepip"  # hidden in this namespace only, as on Debian
cd "$work"
app=$work/prefix/bin/verify-tui
failures=0

# traced NAME EXIT_CODES TEXT SOCKETS COMMAND...: it must exit with one of the codes, print TEXT, and open
# internet sockets ("some") or not ("none").
traced() {
    name=$1 codes=$2 text=$3 wanted=$4
    shift 4
    status=0
    env -i HOME="$work/home" PATH="$work/path" LANG=C.UTF-8 ${models:+VERIFY_TUI_MODELS="$models"} \
        "$strace" -f --seccomp-bpf -qq -e trace=socket,bind,connect,listen -o trace "$@" <"${input:-/dev/null}" >output 2>&1 || status=$?
    sockets=$(grep -c 'socket(AF_INET' trace || true)
    # urllib3, which the OCR library imports, tests for IPv6 by binding to ::1. That socket is shown but allowed.
    binds=$(grep -c 'bind(.*htons(0).*"::1"' trace || true)
    [ "$sockets" = "$binds" ] && ! grep -q 'connect(.*AF_INET\|listen(' trace && opened=none || opened=some
    result=FAILED
    case " $codes " in *" $status "*) [ "$opened" = "$wanted" ] && grep -q -- "$text" output && result=ok ;; esac
    printf '%-18s exit %s, %2s internet sockets (%s only bound to ::1)  %s\n' "$name" "$status" "$sockets" "$binds" "$result"
    [ "$result" = ok ] || { failures=$((failures + 1)); tail -n 8 output; }
}
offline() { name=$1 codes=$2 text=$3; shift 3; traced "$name" "$codes" "$text" none "$app" "$@"; }
written() { [ -s "$1" ] || { echo "$1 was not written: FAILED"; failures=$((failures + 1)); }; }

traced install 0 "its models answer" none /bin/sh "$bundle/install.sh" "$work/prefix"
[ -x "$app" ] || exit 1
nda=$root/sample_contracts/mutual_nda.pdf
traces=$root/sample_traces/checkout.json

offline doctor 0 "can work" doctor
offline check "0 1 3" '"model_calls": *[1-9]' check "The recipient may share the information with its employees." "$nda" --json
run=$(sed -n 's/^{[^{]*"id": *"\([^"]*\)".*/\1/p' output)
offline review "0 1 3" '"verdict"' review --playbook nda "$nda" --export grid.xlsx --json
written grid.xlsx
offline assert "0 1" '"verdict"' assert 'never { status = error }' "$traces" --json
offline question 0 '"verdict"' check "how many requests failed?" "$traces" --json
offline diagnose "0 1 3" '"verdict"' diagnose "$traces" --json
offline search 0 service search '{ duration > 1ms }' "$traces"
offline inspect 0 "pages" inspect "$nda"
offline rule 0 adopted rule "$run" adopted
for format in docx md html json; do
    offline "export $format" 0 Wrote export "$run" "memo.$format"
    written "memo.$format"
done
offline history 0 "$run" history
offline dashboard 0 . dashboard
offline "models list" 0 installed models list
offline "models import" 0 Imported models import "$bundle/models"

echo '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"air-gap","version":"1"}}}' >request
input=request
offline mcp 0 serverInfo mcp
input=

if ls "$bundle"/wheels/rapidocr-* >/dev/null 2>&1; then
    private=$work/prefix/lib/verify-tui/bin/python
    "$private" -I -c 'import sys, verify_tui.airgap.probes as p; sys.stdout.buffer.write(p.scan())' >scan.pdf
    # It stays open, as the full-screen app does: ONNX Runtime's telemetry, if it is on, waits before it sends.
    traced "read a scan" 0 governed none "$private" -I -c \
        'import time, verify_tui.workspace as w; print(w.Workspace().inspect("scan.pdf")); time.sleep(20)'
fi

# The control: the trace must see the command that does want a network, and the namespace must stop it.
models=$work/no-models
traced "models pull" 2 "Cannot download" some "$app" models pull ranker

echo "$failures failed."
[ "$failures" = 0 ]
