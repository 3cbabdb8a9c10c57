#!/usr/bin/env bash
set -euo pipefail
cp /solution/availability.py /app/
