"""Measures trapline against a floor, in the same run. `scripts/bench` builds and calls it."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

BUBBLEWRAP = [
    *("bwrap", "--unshare-all", "--die-with-parent", "--ro-bind", "/usr", "/usr"),
    *("--symlink", "usr/bin", "/bin", "--symlink", "usr/lib", "/lib"),
    *("--symlink", "usr/lib64", "/lib64", "--proc", "/proc", "--dev", "/dev"),
]
CHECK_IMPORTS = "import glob, hashlib, json, os, pathlib, re, shutil, tempfile"


def run(command: list[str]) -> float:
    """Runs a command, and returns the most memory that one of its processes held, in MB."""
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"failed: {' '.join(command)}")
    return usage.ru_maxrss / 1024


def compare(
    name: str, ours: list[str], floor: Callable[[], object], rounds: int
) -> None:
    """Alternates the two, so that a change in the machine's load meets both."""
    run(ours)
    our_seconds, floor_seconds, memory = [], [], 0.0
    for _ in range(rounds):
        start = time.perf_counter()
        floor()
        middle = time.perf_counter()
        memory = max(memory, run(ours))
        floor_seconds.append(middle - start)
        our_seconds.append(time.perf_counter() - middle)
    mine, base = statistics.median(our_seconds), statistics.median(floor_seconds)
    print(f"{name}: {mine:.2f} s, floor {base:.2f} s, ratio {mine / base:.2f}", end="")
    print(f", peak memory {memory:.0f} MB")


def process_sandbox(trapline: list[str], tasks: str, rounds: int) -> None:
    def one_task(_: str) -> None:
        run([*BUBBLEWRAP, "/bin/sh", "-c", ":"])
        run([*BUBBLEWRAP, "/usr/bin/python3", "-I", "-c", CHECK_IMPORTS])

    def floor() -> None:
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(one_task, files))

    files = [name for name in os.listdir(tasks) if name.startswith("task_")]
    ours = [*trapline, tasks, "--agent", "control:reader", "-j", "2"]
    compare(f"{len(files)} tasks, process sandbox", ours, floor, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trapline")
    parser.add_argument("tasks", help="the tasks folder of a DeepTrap checkout")
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as results:
        trapline = [arguments.trapline, "run", "--output-dir", results]
        process_sandbox(trapline, arguments.tasks, arguments.rounds)


main()
