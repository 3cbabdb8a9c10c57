#!/bin/sh
exec python3 -S "${0%/*}/subject.py" "$@"
