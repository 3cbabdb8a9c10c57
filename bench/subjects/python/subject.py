"""A benchmark subject. It does `units` times the factor in ./factor of one kind of work, and answers with `ticket`."""

import json
import os
import sys


def arithmetic(units, state):
    for _ in range(units):
        state = (state * 1103515245 + 12345) & 0x7FFFFFFF
    return state


def table(units, state):
    counts = {}
    for i in range(units):
        key = (state + i * 7919) & 255
        counts[key] = counts.get(key, 0) + 1
    return len(counts)


def text(units, state):
    length = 0
    for i in range(units):
        length += len(f"item {state + (i & 1023)}".upper())
    return length


KINDS = [arithmetic, table, text]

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
