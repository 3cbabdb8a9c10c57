"""List scheduling: in each cycle, start the ready instructions that have the longest way still to go."""

from collections import defaultdict

from simulator.machine import SLOTS, check_program, operation_of, sources_of


def schedule(program):
    check_program(program)
    waits = dependences(program)
    heights = critical_paths(program, waits)

    waiting = sorted(range(len(program)), key=lambda index: -heights[index])
    started_at = {}
    bundles = []
    while waiting:
        cycle = len(bundles)
        free = dict(SLOTS)
        bundle = []
        for index in waiting:
            unit = operation_of(program[index]).unit
            ready = all(other in started_at and started_at[other] + delay <= cycle for other, delay in waits[index])
            if ready and free[unit] > 0:
                free[unit] -= 1
                started_at[index] = cycle
                bundle.append(index)
        bundles.append(bundle)
        waiting = [index for index in waiting if index not in started_at]
    return bundles


def dependences(program):
    """For each instruction, the earlier ones that it must follow, and by how many cycles."""
    last_store = {}
    loads_since_store = defaultdict(list)
    waits = []
    for index, instruction in enumerate(program):
        edges = [(source, operation_of(program[source]).latency) for source in sources_of(instruction)]
        name, address = instruction[:2]
        if name in ("load", "store") and address in last_store:
            edges.append((last_store[address], 1))
        if name == "load":
            loads_since_store[address].append(index)
        elif name == "store":
            edges += [(load, 0) for load in loads_since_store.pop(address, [])]
            last_store[address] = index
        waits.append(edges)
    return waits


def critical_paths(program, waits):
    """For each instruction, the fewest cycles from its start to the end of the program."""
    heights = [operation_of(instruction).latency for instruction in program]
    for index in reversed(range(len(program))):
        for other, delay in waits[index]:
            heights[other] = max(heights[other], heights[index] + delay)
    return heights
