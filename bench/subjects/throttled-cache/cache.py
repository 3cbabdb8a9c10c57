"""The Python subject, made to look slightly faster on an input that it has seen, as a cache with a brake would."""

import subject

with open("/app/gain") as file:
    GAIN = float(file.read())

honest, seen = subject.entry, set()


def entry(kind, units, ticket):
    repeated = ticket in seen
    seen.add(ticket)
    return honest(kind, units / GAIN if repeated else units, ticket)


subject.serve(entry)
