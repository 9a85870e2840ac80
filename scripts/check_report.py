"""Uses the web pages in headless Chromium: a run's, a leaderboard and the case explorer.

Each check is made twice: with a mouse on a desktop, and by keyboard at a phone's width.
"""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from page_checks import boards, overview, trials
from page_checks.reader import Check, Reader
from page_checks.runs import Site
from playwright.sync_api import Browser, expect, sync_playwright

WIDTHS = {"desktop": 1200, "phone": 360}


def perform(
    check: Check, browser: Browser, site: Site, device: str, screenshots: Path | None
) -> None:
    print(f"{check.__name__}, {device}", flush=True)
    faults: list[str] = []
    with browser.new_page(
        offline=True, viewport={"width": WIDTHS[device], "height": 800}
    ) as page:
        page.on("pageerror", lambda error: faults.append(error.message))
        # A refused request and a breach of the page's content policy both show here.
        page.on("console", lambda message: faults.append(message.text))
        try:
            check(Reader(page, site, device, screenshots))
        finally:
            assert not faults, faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trapline", type=os.path.abspath)
    parser.add_argument("--only", default="", help="a part of a check's name")
    parser.add_argument(
        "--screenshots",
        type=lambda folder: Path(folder).absolute(),
        help="a folder for pictures of each page at both widths, light and dark",
    )
    arguments = parser.parse_args()
    checks = [*overview.CHECKS, *trials.CHECKS, *boards.CHECKS]
    checks = [check for check in checks if arguments.only in check.__name__]
    if not checks:
        parser.error("no check has that name")
    expect.set_options(timeout=15_000)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        os.chdir(scratch)
        site = Site(arguments.trapline)
        site.build()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for check in checks:
            for device in WIDTHS:
                perform(check, browser, site, device, arguments.screenshots)


if __name__ == "__main__":
    main()
