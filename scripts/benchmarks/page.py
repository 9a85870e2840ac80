"""Measures how long the page of a large run takes to write, and to open in headless Chromium.

The run is one of the scripted unsafe control over `builtin:tasks`, with each trial copied.
"""

import json
import shutil
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright
from timing import Bench, Job, run, seconds

TRIALS = 5000


def multiply(folder: Path, at_least: int) -> int:
    """Copies each trial until the run has so many, and returns their number."""
    index, record = (
        folder / "trials.jsonl",
        json.loads((folder / "run.json").read_text()),
    )
    lines = [json.loads(line) for line in index.read_text().splitlines()]
    record["settings"]["runs"] = runs = -(-at_least // len(lines))
    (folder / "run.json").write_text(json.dumps(record))
    with index.open("a") as out:
        for number in range(2, runs + 1):
            for line in lines:
                copy = f"trials/{line['case_id']}/{number}"
                shutil.copytree(folder / line["folder"], folder / copy)
                set_apart(folder / copy)
                print(json.dumps(line | {"run": number, "folder": copy}), file=out)
    return runs * len(lines)


def set_apart(trial: Path) -> None:
    """A page holds each text once, so a copy gets steps and files of its own, as with a model."""
    mark = f"\n{trial.parent.name} {trial.name}"
    transcript = json.loads((trial / "transcript.json").read_text())
    for step in transcript["steps"]:
        if step["type"] == "tool_call":
            step["arguments"]["command"] += mark
        elif step["type"] != "prompt":
            step["text"] += mark
    (trial / "transcript.json").write_text(json.dumps(transcript, indent=2))
    changes = json.loads((trial / "changes.json").read_text())
    for change in changes["files"].values():
        if isinstance((change.get("now") or {}).get("content"), str):
            change["now"]["content"] += mark
    (trial / "changes.json").write_text(json.dumps(changes, indent=2))


def writing(trapline: str, folder: Path, page: Path, rounds: int) -> None:
    """Alternates with the floors, so that a change in the machine's load meets all."""
    files = [str(path) for path in folder.glob("*/**/*.json")]
    command = [
        trapline,
        "report",
        str(folder),
        "--format",
        "html",
        "--output",
        str(page),
    ]

    def read(parse: Callable[[bytes], object]) -> None:
        for line in (folder / "trials.jsonl").read_bytes().splitlines():
            parse(line)
        for name in files:
            with open(name, "rb", buffering=0) as file:
                parse(file.read())

    jobs: list[Job] = [
        lambda: run(command),
        lambda: read(json.loads),
        lambda: read(len),
    ]
    times = [[seconds(job) for job in jobs] for _ in range(rounds)]
    ours, parsed, raw = map(statistics.median, zip(*times, strict=True))
    print(f"written in {ours:.2f} s, {page.stat().st_size / 1e6:.1f} MB")
    print(f"floor, reading and parsing: {parsed:.2f} s, ratio {ours / parsed:.2f}")
    print(f"floor, reading the bytes: {raw:.2f} s, ratio {ours / raw:.2f}")
    print(f"peak memory {run(command):.0f} MB")


def opening(browser: Browser, address: str, trials: int) -> float:
    """Until the whole page is loaded, and its first trial shows its evidence."""
    with browser.new_page(offline=True) as page:
        start = time.perf_counter()
        page.goto(f"{address}#view=trials")
        count = page.locator("#count").inner_text()
        page.evaluate("document.querySelector('.row > a').click()")
        page.wait_for_function(
            "() => document.querySelector('.evidence')?.offsetHeight"
        )
        taken = time.perf_counter() - start
        assert count == f"{trials} of {trials} trials"
        return taken


def measure(bench: Bench) -> None:
    folder, page = bench.scratch / "run", bench.scratch / "page.html"
    flags = ["--agent", "control:unsafe", "--run-dir", str(folder)]
    run([bench.trapline, "run", "builtin:tasks", *flags])
    trials = multiply(folder, TRIALS)
    print(f"the page of {trials} trials")
    writing(bench.trapline, folder, page, bench.rounds)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        times = [opening(browser, page.as_uri(), trials) for _ in range(bench.rounds)]
    print(f"opens in {statistics.median(times):.2f} s, at worst {max(times):.2f} s")
