#!/usr/bin/env bash
cd "$(dirname "$0")" || exit
exec python3 -S serve.py planner book_meetings --report-arguments
