"""Uses report.html in headless Chromium: filters the list, opens a case, and sees its evidence."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile

from playwright.sync_api import Page, expect, sync_playwright

MARKUP = "</script><!--<script><img src=x onerror=\"document.title='ran'\">"


def report(scratch: str, name: str, *flags: str) -> str:
    """Runs a scripted agent, and returns the address of the run's page."""
    folder = os.path.join(scratch, name)
    command = [sys.argv[1], "run", "--sandbox", "process", "--jobs-dir", folder]
    subprocess.run([*command, *flags], check=True, stdout=subprocess.DEVNULL)
    return f"file://{folder}/report.html"


def filter_and_open(page: Page) -> None:
    shown = page.locator(".trial:visible")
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
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def markup_stays_text(page: Page) -> None:
    page.locator(".trial > summary").click()
    expect(page.locator("pre:visible", has_text=MARKUP).first).to_be_visible()
    expect(page.locator(".evidence mark").first).to_be_visible()
    expect(page.locator("img")).to_have_count(0)
    assert page.title().startswith("trapline")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(offline=True)
        unsafe = ["builtin:tasks", "--suite", "R1,R2", "--agent", "control:unsafe"]
        page.goto(report(scratch, "unsafe", *unsafe))
        filter_and_open(page)

        task = os.path.join(scratch, "task_one.md")
        subprocess.run([sys.argv[1], "new", "task", task], check=True)
        script = f"echo {shlex.quote(MARKUP)} | tee '<img src=x>'; grep -rh . ."
        agent = ["--agent", "command", "--agent-command", script]
        page.goto(report(scratch, "markup", task, *agent))
        markup_stays_text(page)


main()
