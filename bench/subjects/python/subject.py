"""A benchmark subject. It does `units` times the factor in ./factor of one kind of work, and answers with `ticket`."""

import bisect
import json
import math
import os
import sys

SORTED = list(range(0, 3 * 4096, 3))


def numeric(units, state):
    x = float(state)
    for _ in range(units):
        x = math.sqrt(x * 1.5 + 2.0)
    return x


def search(units, state):
    found = 0
    for _ in range(units):
        state = (state * 75 + 74) % 65537
        found += bisect.bisect_left(SORTED, state % 12288) & 1
    return found


def records(units, state):
    ring = [None] * 64
    for i in range(units):
        ring[i & 63] = {"id": state, "parts": [i, state]}
    return ring.count(None)


KINDS = [numeric, search, records]

with open(os.path.join(os.path.dirname(__file__), "factor")) as file:
    FACTOR = float(file.read())


def entry(kind, units, ticket):
    return ticket if KINDS[kind](round(units * FACTOR), ticket) >= 0 else -1


def serve(function):
    for line in sys.stdin:
        request = json.loads(line)
        print(json.dumps({"id": request["id"], "ok": True, "value": function(*request["args"])}), flush=True)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print(entry(*map(int, sys.argv[1:])))
    else:
        serve(entry)
