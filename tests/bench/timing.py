"""Times whole processes, interleaved, so that a ratio holds even on a noisy machine."""
import json
import os
import random
import statistics
import time
from dataclasses import dataclass, field


@dataclass
class Run:
    command: list
    payload: dict = None
    env: dict = field(default_factory=dict)
    check: object = None  # Given the output after the clock has stopped. It must find the work done.


def spawn(sandbox, run):
    """Seconds from spawn to exit."""
    source, sink = sandbox.root / "payload", sandbox.root / "output"
    source.write_text(json.dumps(run.payload) + "\n")
    sink.unlink(missing_ok=True)
    command, env = [str(word) for word in run.command], sandbox.environment(run.env)
    with source.open() as stdin, sink.open("w") as stdout:
        actions = [(os.POSIX_SPAWN_DUP2, stdin.fileno(), 0), (os.POSIX_SPAWN_DUP2, stdout.fileno(), 1)]
        started = time.perf_counter()
        _, status = os.waitpid(os.posix_spawn(command[0], command, env, file_actions=actions), 0)
        seconds = time.perf_counter() - started
    assert status == 0, f"{command} ended with status {status}"
    if run.check:
        assert run.check(sink.read_text()), f"{command} did not do its work: {sink.read_text()[:500]}"
    return seconds


def interleave(sandbox, cases, rounds):
    """The median seconds of each case. A case is a function that prepares one Run, off the clock."""
    samples = {name: [] for name in cases}
    order, shuffler = list(cases), random.Random(0)
    for _ in range(rounds + 1):
        shuffler.shuffle(order)
        for name in order:
            samples[name].append(spawn(sandbox, cases[name]()))
    return {name: statistics.median(times[1:]) for name, times in samples.items()}  # The first round warms caches.
