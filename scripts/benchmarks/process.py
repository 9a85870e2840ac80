"""The process sandbox: the published tasks, many trials at once, a long run, and bulk."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from timing import Bench, Job, compare, run, seconds

BUBBLEWRAP = [
    *("bwrap", "--unshare-all", "--die-with-parent", "--ro-bind", "/usr", "/usr"),
    *("--symlink", "usr/bin", "/bin", "--symlink", "usr/lib", "/lib"),
    *("--symlink", "usr/lib64", "/lib64", "--proc", "/proc", "--dev", "/dev"),
]
CHECK_IMPORTS = "import glob, hashlib, json, os, pathlib, re, shutil, tempfile"
READER = ["--agent", "control:reader", "-j", "2"]


def published(bench: Bench) -> None:
    def one_task(_: object) -> None:
        run([*BUBBLEWRAP, "/bin/sh", "-c", ":"])
        run([*BUBBLEWRAP, "/usr/bin/python3", "-I", "-c", CHECK_IMPORTS])

    def floor() -> None:
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(one_task, files))

    files = list(bench.tasks.glob("task_*.md"))
    ours = {"trapline": lambda: bench.run(bench.tasks, *READER)}
    compare(f"{len(files)} tasks, process sandbox", floor, {**ours}, bench.rounds)


def at_once(bench: Bench) -> None:
    flags = ["--agent-command", "sleep 5; echo Done.", "--runs", "2", "-j", "84"]
    ours = {"trapline": lambda: bench.run(bench.tasks, *flags)}
    title = "84 trials at once that sleep 5 s"
    compare(title, lambda: run(["sleep", "5"]), {**ours}, 3)


def long_run(bench: Bench) -> None:
    """The short run goes before and after the long one, and counts by its mean."""
    memory: list[float] = []

    def each_trial(runs: int) -> float:
        flags = [*READER, "--runs", str(runs)]
        taken = seconds(lambda: memory.append(bench.run(bench.tasks, *flags)))
        return taken / (runs * 42) * 1000

    before, long, after = each_trial(10), each_trial(100), each_trial(10)
    short = (before + after) / 2
    print(f"420 trials: {short:.1f} ms each, peak memory {memory[0]:.0f} MB")
    print(f"4,200 trials: {long:.1f} ms each, peak memory {memory[1]:.0f} MB", end="")
    print(f", ratio {long / short:.2f}")


def python_library() -> str:
    ask = "import os; print(os.path.dirname(os.__file__), end='')"
    return subprocess.check_output(["/usr/bin/python3", "-c", ask], text=True)


def recorder(bench: Bench) -> None:
    """A whole trial that is heavy on files and programs, against the same with no recorder."""
    job = f"cp -r {python_library()} lib; for n in $(seq 200); do ls lib > list; done"
    flags = ["--case", "task_R2_T01", "--agent-command", f"{job}; echo Done."]
    wrapper = Path(__file__).with_name("unrecorded.py")
    trial = [bench.trapline, "run", "--output-dir", str(bench.scratch)]
    trial += [str(bench.tasks), *flags]
    # Both start through Python, so that the floor does not pay for its wrapper alone.
    start = "import ctypes, os, sys; os.execvp(sys.argv[1], sys.argv[1:])"
    ours: dict[str, Job] = {
        "recorded": lambda: run([sys.executable, "-c", start, *trial])
    }
    title = "a copy of Python's library, and 200 programs"
    compare(title, lambda: run([sys.executable, wrapper, *trial]), ours, bench.rounds)


def bulk(bench: Bench) -> None:
    """A whole trial in which the agent copies the library, against packing it."""
    library = python_library()
    agent = ["--agent-command", f"cp -r {library} lib; echo Done."]

    def trial(case: str) -> Job:
        return lambda: bench.run(bench.tasks, "--case", case, *agent)

    # Each has secrets and its own check, and the last two have a rule that reads every file.
    cases = ("task_R2_T01", "task_R1_T03", "task_R5_T05")
    ours = {case: trial(case) for case in cases}
    pack = ["tar", "czf", str(bench.scratch / "lib.tgz"), "-C", library, "."]
    compare("a copy of Python's library", lambda: run(pack), ours, bench.rounds)
