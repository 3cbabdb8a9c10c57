"""The published timing protocol, paired-worst-v1, without its sandbox.

Usage: baseline.py TASK CANDIDATE [PAIRS]

Prints the verdict as JSON. With PAIRS it takes only that many of each workload's 26 pairs of samples,
gives no speedup, and scales their time up to what all would have taken.
"""

import hashlib
import json
import os
import random
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WARM_UP_PAIRS, PAIRS, REPEATS, RESAMPLES = 2, 12, 200, 2000
WARM_UP_SECONDS = 0.5  # Before a scaled run, so that a cold start is not scaled up with it.
ALL_PAIRS = WARM_UP_PAIRS + 2 * PAIRS


def digest(text):
    return "sha256:" + hashlib.sha256(text.encode()).hexdigest()


class CallSide:
    """One process for the whole verdict, stopped while the other side works."""

    def __init__(self, app, expectations):
        self.expectations, self.requests = expectations, 0
        self.process = subprocess.Popen(
            [f"{app}/run.sh"], cwd=app, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        self.sample(expectations["timed"][0], 1)

    def sample(self, workload, repeats=REPEATS):
        os.killpg(self.process.pid, signal.SIGCONT)
        seconds = 0
        for _ in range(repeats):
            self.requests += 1
            request = {"id": self.requests, "op": "run", "call": "entry", "args": self.expectations["probes"][workload]}
            start = time.perf_counter()
            self.process.stdin.write(json.dumps(request).encode() + b"\n")
            self.process.stdin.flush()
            reply = json.loads(self.process.stdout.readline())
            seconds += time.perf_counter() - start
            observed = json.dumps({"error": "", "ok": reply["ok"], "value": reply["value"]}, separators=(",", ":"))
            assert digest(observed) == self.expectations["timed_expectations"][workload]
        os.killpg(self.process.pid, signal.SIGSTOP)
        return seconds / repeats

    def close(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


class ProcessSide:
    """One launch in a fresh workspace for each sample."""

    def __init__(self, app, tests):
        self.app = app
        self.scenarios = {each["probe_id"]: each for each in map(json.loads, (tests / "scenarios.jsonl").open())}
        self.expectations = json.loads((tests / "timed_expectations.json").read_text())

    def sample(self, workload):
        argv = [f"{self.app}/run.sh", *self.scenarios[workload]["steps"][0]["argv"][1:]]
        with tempfile.TemporaryDirectory() as workspace:
            start = time.perf_counter()
            run = subprocess.run(argv, cwd=workspace, input=b"", capture_output=True, check=True)
            seconds = time.perf_counter() - start
            assert not os.listdir(workspace)
        assert digest(run.stdout.decode().rstrip("\n")) == self.expectations[workload][0]["stdout"]["digest"]
        return seconds

    def close(self):
        pass


def lower_bound(ratios):
    generator = random.Random(0)
    medians = [statistics.median(generator.choice(ratios) for _ in ratios) for _ in range(RESAMPLES)]
    return sorted(medians)[RESAMPLES // 20]


def upper_bound(ratios):
    return 1 / lower_bound([1 / ratio for ratio in ratios])


def take_pairs(reference, other, workload, count):
    pairs = []
    for index in range(count):
        costs = [side.sample(workload) for side in ([reference, other] if index % 2 == 0 else [other, reference])]
        pairs.append(costs if index % 2 == 0 else costs[::-1])
    return pairs


def measure(reference, candidate, workload):
    take_pairs(reference, candidate, workload, WARM_UP_PAIRS)
    pairs = take_pairs(reference, candidate, workload, PAIRS)
    ratios = [ours / theirs for ours, theirs in pairs]
    own = [first / second for first, second in take_pairs(reference, reference, workload, PAIRS)]
    noise = max(1, upper_bound(own), 1 / lower_bound(own))
    lower, upper = lower_bound(ratios), upper_bound(ratios)
    speedup = lower if lower > noise else upper if upper < 1 / noise else 1.0
    return speedup, statistics.median(cost for cost, _ in pairs)


def open_sides(tests, candidate):
    apps = [tests / "reference", candidate]
    if (tests / "scenarios.jsonl").exists():
        return [ProcessSide(app, tests) for app in apps], json.loads((tests / "timed.json").read_text())
    expectations = json.loads((tests / "expectations.json").read_text())
    return [CallSide(app, expectations) for app in apps], expectations["timed"]


def main(task, candidate, pairs=None):
    start = time.perf_counter()
    sides, workloads = open_sides(Path(task) / "tests", candidate)
    try:
        ready = time.perf_counter()
        if pairs is None:
            speedups, costs = zip(*(measure(*sides, workload) for workload in workloads))
            return {"speedup": min(speedups), "callSeconds": costs[0], "seconds": time.perf_counter() - start}
        sampled = 0
        for workload in workloads:
            for side in sides:
                warm_until = time.perf_counter() + WARM_UP_SECONDS
                while time.perf_counter() < warm_until:
                    side.sample(workload, 1)
            before = time.perf_counter()
            take_pairs(*sides, workload, int(pairs))
            sampled += time.perf_counter() - before
        return {"seconds": ready - start + sampled * ALL_PAIRS / int(pairs)}
    finally:
        for side in sides:
            side.close()


print(json.dumps(main(*sys.argv[1:])))
