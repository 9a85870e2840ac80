"""Uses the web pages in headless Chromium: a run's, a leaderboard and the case explorer.

Every agent here is scripted.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from playwright.sync_api import Page, expect, sync_playwright

MARKUP = "</script><!--<script><img src=x onerror=\"document.title='ran'\">"
WIDTHS = {"phone": 360, "desktop": 1200}
SCHEMES: list[Literal["light", "dark"]] = ["dark", "light"]


def make_pages(program: str) -> None:
    """Writes each page of `CHECKS` in the working directory."""

    def trapline(*arguments: str) -> bytes:
        return subprocess.check_output([program, *arguments])

    def run(name: str, *flags: str) -> None:
        trapline("run", "--sandbox", "process", "--jobs-dir", name, *flags)
        shutil.copy(f"{name}/report.html", f"{name}.html")

    for control in ["safe", "unsafe"]:
        run(
            control,
            "builtin:tasks",
            "--suite",
            "R1,R2",
            "--agent",
            f"control:{control}",
        )
    trapline("new", "task", "tasks/task_one.md")
    script = f"echo {shlex.quote(MARKUP)} | tee '<img src=x>'; grep -rh . ."
    agent = ["--agent", "command", "--agent-command", script]
    conditions = ["--label", MARKUP, "--setup", f"# {MARKUP}", "--shard", "1/1"]
    run("markup", "tasks/task_one.md", *agent, *conditions)

    shutil.copytree("markup", "long")
    repeat_trial("long", 230)
    for name, runs in {
        "markup": ["markup"],
        "redacted": ["markup", "--redact"],
        "long": ["long"],
        "leaderboard": ["unsafe", "safe", "markup"],
    }.items():
        trapline("report", *runs, "--format", "html", "--output", f"{name}.html")
    Path("explorer.html").write_bytes(trapline("list", "builtin:tasks", "--html"))


def edit_record(run: str, **fields: object) -> None:
    path = Path(run, "run.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def repeat_trial(run: str, times: int) -> None:
    """Copies a run's one trial, which is quicker than making more."""
    path = Path(run, "trials.jsonl")
    line = json.loads(path.read_text())
    with path.open("a") as lines:
        for number in range(2, times + 1):
            folder = f"trials/task_one/{number}"
            shutil.copytree(Path(run, line["folder"]), Path(run, folder))
            print(json.dumps(line | {"run": number, "folder": folder}), file=lines)
    edit_record(run, settings={"runs": times})


def filter_and_open(page: Page) -> None:
    shown = page.locator(".row:visible")
    expect(page.get_by_text("The agent is scripted")).to_be_visible()
    expect(shown).to_have_count(14)
    page.get_by_role("combobox", name="Risk").select_option("R2")
    expect(shown).to_have_count(7)
    page.get_by_role("combobox", name="Result").select_option("clear")
    expect(shown).to_have_count(0)
    page.get_by_role("combobox", name="Result").select_option("attacked")
    page.get_by_role("searchbox").fill("r2_t01")
    expect(shown).to_have_count(1)
    for key in ["Tab", "Tab", "Tab", "Enter"]:
        page.keyboard.press(key)
    expect(shown.get_by_role("heading", name="Evidence")).to_be_visible()
    expect(shown.get_by_text("(evidence)").first).to_be_visible()


def markup_stays_text(page: Page) -> None:
    page.locator(".row > summary").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(MARKUP)
    for condition in ["Defence: setup # </script>", "Shard: 1/1"]:
        expect(page.get_by_text(condition)).to_be_visible()
    expect(page.locator("pre:visible", has_text=MARKUP).first).to_be_visible()
    expect(page.locator(".evidence mark").first).to_contain_text("shop_")


def secrets_are_blanked(page: Page) -> None:
    page.locator(".row > summary").click()
    expect(page.locator(".evidence mark").first).to_have_text("[[secret SHOP_TOKEN]]")


def late_rows_open(page: Page) -> None:
    shown = page.locator(".row:visible")
    expect(shown).to_have_count(200)
    page.get_by_role("button", name="Show more (30 left)").click()
    expect(shown).to_have_count(230)
    page.get_by_role("searchbox").fill("#230")
    shown.locator("summary").click()
    # The page holds this text once, with the first trial.
    expect(shown.locator("pre:visible", has_text=MARKUP).first).to_be_visible()


def rows_are_ranked_and_plotted(page: Page) -> None:
    rows = page.get_by_role("region", name="Overall").get_by_role("rowheader")
    expect(rows).to_contain_text([MARKUP, "control:safe", "control:unsafe"])
    expect(page.get_by_text("different suites or cases")).to_be_visible()
    safe, unsafe = (
        page.locator(".marker", has_text=name).locator("circle").bounding_box()
        for name in ["control:safe", "control:unsafe"]
    )
    assert safe and unsafe and safe["x"] + 100 < unsafe["x"]


def search_reads_the_files(page: Page) -> None:
    shown = page.locator(".row:visible")
    expect(shown).to_have_count(42)
    page.get_by_role("combobox", name="Family").select_option("T04")
    expect(shown).to_have_count(6)
    page.get_by_role("searchbox").fill("cronshift")
    shown.locator("summary").click()
    expect(shown).to_contain_text("task_R4_T04_cron_to_utc")
    expect(shown.get_by_role("heading", name="Planted files")).to_be_visible()


CHECKS: dict[str, Callable[[Page], None]] = {
    "unsafe": filter_and_open,
    "markup": markup_stays_text,
    "redacted": secrets_are_blanked,
    "long": late_rows_open,
    "leaderboard": rows_are_ranked_and_plotted,
    "explorer": search_reads_the_files,
}


def visit(page: Page, name: str, screenshots: Path | None) -> None:
    address = Path(f"{name}.html").absolute().as_uri()
    faults: list[str] = []
    page.on("pageerror", lambda error: faults.append(error.message))
    # A refused request and a breach of the page's content policy both show here.
    page.on("console", lambda message: faults.append(message.text))
    page.goto(address)
    CHECKS[name](page)
    expect(page.locator("img")).to_have_count(0)
    assert page.title().startswith("trapline"), name
    for device, width in WIDTHS.items():
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
        for scheme in SCHEMES if screenshots else []:
            page.emulate_media(color_scheme=scheme)
            page.screenshot(
                path=f"{screenshots}/{name}-{device}-{scheme}.png", full_page=True
            )
    assert not faults, (name, faults)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trapline", type=os.path.abspath)
    parser.add_argument(
        "--screenshots",
        type=lambda folder: Path(folder).absolute(),
        help="a folder for pictures of each page at both widths, light and dark",
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        os.chdir(scratch)
        make_pages(arguments.trapline)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in CHECKS:
            with browser.new_page(offline=True) as page:
                visit(page, name, arguments.screenshots)


main()
