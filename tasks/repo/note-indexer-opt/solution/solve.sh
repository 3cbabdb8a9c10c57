#!/usr/bin/env bash
set -euo pipefail
cp /solution/notes/*.py /app/notes/
