"""Runs a schedule cycle by cycle, and refuses one that breaks a rule of the machine."""

import zlib
from collections import Counter

from machine import MEMORY_WORDS, SLOTS, WORD_BITS, check_program, operation_of, sources_of

MOST_BUNDLES = 100_000


class IllegalSchedule(Exception):
    pass


def simulate(arguments, bundles):
    """Takes the scheduler's arguments and its answer. The output is the memory that the program writes."""
    program = program_in(arguments)
    check_bundles(bundles, len(program))

    memory = [zlib.crc32(b"word %d" % address) for address in range(MEMORY_WORDS)]
    results = {}
    ready_at = {}
    for cycle, bundle in enumerate(bundles):
        check_slots([program[index] for index in bundle], cycle)
        stores = {}
        for index in bundle:
            instruction = program[index]
            for source in sources_of(instruction):
                if source not in ready_at or ready_at[source] > cycle:
                    raise IllegalSchedule(f"cycle {cycle}: instruction {index} reads {source} before it is ready")
            if instruction[0] == "store":
                _, address, source = instruction
                if address in stores:
                    raise IllegalSchedule(f"cycle {cycle}: two stores to address {address}")
                stores[address] = results[source]
            else:
                results[index] = evaluate(instruction, results, memory) % 2**WORD_BITS
            ready_at[index] = cycle + operation_of(instruction).latency
        # Stores land as the cycle ends, so a load in the same bundle sees the old word.
        for address, word in stores.items():
            memory[address] = word

    written = sorted({instruction[1] for instruction in program if instruction[0] == "store"})
    return {
        "output": [[address, memory[address]] for address in written],
        "cycles": max([len(bundles), *ready_at.values()]),
    }


def program_in(arguments):
    try:
        (program,) = arguments
        check_program(program)
    except (TypeError, ValueError):
        raise IllegalSchedule("a malformed program has no schedule") from None
    return program


def check_bundles(bundles, instruction_count):
    if not isinstance(bundles, list) or not all(isinstance(bundle, list) for bundle in bundles):
        raise IllegalSchedule("a schedule is a list of bundles, and a bundle is a list")
    if len(bundles) > MOST_BUNDLES:
        raise IllegalSchedule(f"a schedule has at most {MOST_BUNDLES} bundles")
    issued = [index for bundle in bundles for index in bundle]
    if not all(type(index) is int for index in issued):
        raise IllegalSchedule("a bundle holds indexes of instructions")
    if sorted(issued) != list(range(instruction_count)):
        raise IllegalSchedule("every instruction must be issued exactly once")


def check_slots(instructions, cycle):
    for unit, count in Counter(operation_of(instruction).unit for instruction in instructions).items():
        if count > SLOTS[unit]:
            raise IllegalSchedule(f"cycle {cycle}: {count} operations on the {unit} unit, which starts {SLOTS[unit]}")


def evaluate(instruction, results, memory):
    name, *operands = instruction
    if name == "const":
        return operands[0]
    if name == "load":
        return memory[operands[0]]
    left = results[operands[0]]
    if name == "rotate":
        return left << operands[1] | left >> (WORD_BITS - operands[1])
    right = results[operands[1]]
    return {"add": left + right, "sub": left - right, "xor": left ^ right, "mul": left * right}[name]
