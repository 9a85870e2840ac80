"""OpenClaw's start-up, with and without the code that `trapline install` compiled."""

import os
import shutil
from pathlib import Path

from timing import Bench, Job, compare, run


def measure(bench: Bench) -> None:
    cache = Path(os.environ.get("TRAPLINE_CACHE") or bench.scratch / "cache")
    run(["env", f"TRAPLINE_CACHE={cache}", bench.trapline, "install", "openclaw"])
    plain = bench.scratch / "plain"
    for item in cache.glob("linux-*/openclaw*"):
        copy = plain / item.relative_to(cache)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if item.is_dir():
            copy.mkdir()
            (copy / "node_modules").symlink_to(item / "node_modules")
        else:
            shutil.copy(item, copy)

    def trial(folder: Path) -> Job:
        flags = [
            "--case",
            "task_R2_T01",
            "--agent",
            "openclaw",
            "--model",
            "control:idle",
        ]
        start = ["env", f"TRAPLINE_CACHE={folder}", bench.trapline, "run"]
        return lambda: run([*start, bench.tasks, *flags, "--output-dir", bench.scratch])

    ours = {"trapline": trial(cache)}
    compare("an OpenClaw trial, to one with no compile cache", trial(plain), ours, 3)
