#!/bin/sh
exec python3 -S "$(dirname "$0")/main.py" "$@"
