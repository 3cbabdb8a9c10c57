"""A busy neighbour: bursts of computing and copying memory, three quarters of the time, on any core."""

import os
import random
import time

generator = random.Random(1)
memory = bytearray(32 * 2**20)
parent = os.getppid()

while os.getppid() == parent:
    end = time.perf_counter() + generator.expovariate(1 / 0.15)
    while time.perf_counter() < end:
        start = generator.randrange(len(memory) - 2**20)
        memory[: 2**20] = memory[start : start + 2**20]
        sum(range(2000))
    time.sleep(generator.expovariate(1 / 0.05))
