#!/usr/bin/env bash
cd "$(dirname "$0")" || exit
exec node serve.cjs entry.js entry
