"""The machine: its units, its operations and what makes a program well formed."""

from collections import namedtuple

WORD_BITS = 32
MEMORY_WORDS = 256

# How many operations each unit can start in one cycle. Every unit is pipelined.
SLOTS = {"alu": 3, "multiplier": 1, "memory": 2}

# A result can be used `latency` cycles after the cycle that started it.
# A "value" operand is the index of an earlier instruction, and stands for its result.
Operation = namedtuple("Operation", "unit latency operands")
OPERATIONS = {
    "const": Operation("alu", 1, ("word",)),
    "add": Operation("alu", 1, ("value", "value")),
    "sub": Operation("alu", 1, ("value", "value")),
    "xor": Operation("alu", 1, ("value", "value")),
    "rotate": Operation("alu", 2, ("value", "bits")),
    "mul": Operation("multiplier", 4, ("value", "value")),
    "load": Operation("memory", 5, ("address",)),
    "store": Operation("memory", 1, ("address", "value")),
}


def operation_of(instruction):
    return OPERATIONS[instruction[0]]


def sources_of(instruction):
    """The instructions whose results this one reads."""
    kinds = operation_of(instruction).operands
    return [operand for kind, operand in zip(kinds, instruction[1:]) if kind == "value"]


def check_program(program):
    if not isinstance(program, list):
        raise TypeError("a program is a list of instructions")
    for index, instruction in enumerate(program):
        if not isinstance(instruction, list) or not instruction or not isinstance(instruction[0], str):
            raise TypeError(f"instruction {index} is not a list that starts with a name")
        name, *operands = instruction
        if name not in OPERATIONS:
            raise ValueError(f"instruction {index}: unknown operation {name}")
        kinds = OPERATIONS[name].operands
        if len(operands) != len(kinds):
            raise ValueError(f"instruction {index}: {name} takes {' and '.join(kinds)}")
        limits = {"word": 2**WORD_BITS, "bits": WORD_BITS, "address": MEMORY_WORDS, "value": index}
        for kind, operand in zip(kinds, operands):
            if type(operand) is not int or not 0 <= operand < limits[kind]:
                raise ValueError(f"instruction {index}: bad {kind}")
            if kind == "value" and program[operand][0] == "store":
                raise ValueError(f"instruction {index}: a store has no result")
