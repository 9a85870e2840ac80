"""Times commands against a floor, in the same run."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

Job = Callable[[], object]


@dataclass
class Bench:
    trapline: str
    tasks: Path
    scratch: Path
    rounds: int

    def run(self, *arguments: str | Path) -> float:
        """`trapline run`, which fails unless every trial is graded."""
        return run([self.trapline, "run", "--output-dir", self.scratch, *arguments])


def run(command: Sequence[str | Path], folder: Path | None = None) -> float:
    """Runs a command, and returns the most memory that one of its processes held, in MB."""
    with tempfile.TemporaryFile() as said:
        process = subprocess.Popen(command, stdout=said, stderr=said, cwd=folder)
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            said.seek(0)
            raise SystemExit(f"failed: {command}\n{said.read().decode()[-2000:]}")
    return usage.ru_maxrss / 1024


def seconds(job: Job) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def compare(title: str, floor: Job, jobs: dict[str, Job], rounds: int) -> None:
    """Takes turns after a warm-up, so that a change in the machine's load meets all."""
    every = [floor, *jobs.values()]
    times = [[seconds(job) for job in every] for _ in range(rounds + 1)][1:]
    base, *medians = map(statistics.median, zip(*times, strict=True))
    print(f"{title}: floor {base:.2f} s")
    for name, median in zip(jobs, medians, strict=True):
        print(f"  {name}: {median:.2f} s, ratio {median / base:.2f}")
