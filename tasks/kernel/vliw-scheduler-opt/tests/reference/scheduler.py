"""Packs a straight-line program into bundles for the machine in simulator/machine.py."""

from simulator.machine import SLOTS, check_program, operation_of, sources_of


def schedule(program):
    """Returns one bundle for each cycle: the indexes of the instructions that start in it.

    Instructions stay in program order. Each joins the newest bundle if it can, and otherwise waits.
    """
    check_program(program)
    bundles = []
    ready_at = []
    for index, instruction in enumerate(program):
        earliest = max((ready_at[source] for source in sources_of(instruction)), default=0)
        while len(bundles) <= earliest or not fits(instruction, [program[other] for other in bundles[-1]]):
            bundles.append([])
        bundles[-1].append(index)
        ready_at.append(len(bundles) - 1 + operation_of(instruction).latency)
    return bundles


def fits(instruction, bundle):
    unit = operation_of(instruction).unit
    same_unit = [other for other in bundle if operation_of(other).unit == unit]
    # A store lands as its cycle ends, so later memory operations wait for the next one.
    follows_store = any(other[0] == "store" for other in same_unit)
    return len(same_unit) < SLOTS[unit] and not follows_store
