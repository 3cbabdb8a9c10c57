#!/bin/sh
exec node "${0%/*}/subject.cjs" "$@"
