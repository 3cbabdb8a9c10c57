#!/usr/bin/env bash
set -euo pipefail
cp /solution/scheduler.py /app/
