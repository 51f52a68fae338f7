#!/bin/sh
# Linux and macOS: sh install.sh PREFIX. Set PYTHON to choose the interpreter.
case $0 in */*) here=${0%/*} ;; *) here=. ;; esac
[ -n "${PYTHON-}" ] && exec "$PYTHON" -I "$here/install.py" "$@"
for python in python@PYTHON@ python3 python; do
    # Run it, since a version manager leaves commands on the PATH that do not work.
    "$python" -I -c '' 2>/dev/null && exec "$python" -I "$here/install.py" "$@"
done
echo "install: This bundle needs Python @PYTHON@, and none is on the PATH. Set PYTHON to its path." >&2
exit 1
