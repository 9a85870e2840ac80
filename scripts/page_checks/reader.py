"""Someone who reads a page: with a mouse on a desktop, or by keyboard at a phone's width."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from playwright.sync_api import Locator, Page, expect

from .runs import Site

MOST_TABS = 150
SCHEMES: list[Literal["light", "dark"]] = ["dark", "light"]


@dataclass
class Reader:
    page: Page
    site: Site
    device: str
    screenshots: Path | None

    def open(self, file: str, address: str = "") -> Page:
        self.page.goto(Path(file).absolute().as_uri() + address)
        return self.page

    def reach(self, target: Locator) -> None:
        """Presses Tab until the target has the keyboard."""
        handle = target.element_handle()
        for _ in range(MOST_TABS):
            if handle.evaluate("it => it === document.activeElement"):
                return
            is_before = handle.evaluate(
                "it => document.activeElement !== document.body && it.compareDocumentPosition(document.activeElement) & 4"
            )
            self.page.keyboard.press("Shift+Tab" if is_before else "Tab")
        raise AssertionError(f"the keyboard does not reach {target}")

    def press(self, target: Locator) -> None:
        if self.device == "desktop":
            target.click()
        else:
            self.reach(target)
            self.page.keyboard.press("Enter")

    def follow(self, name: str) -> None:
        self.press(self.page.get_by_role("link", name=name).first)

    def write(self, field: Locator, text: str) -> None:
        self.reach(field)
        self.page.keyboard.type(text)

    def menu(self, title: str) -> Locator:
        return self.page.get_by_role("combobox", name=title, exact=True)

    def choose(self, title: str, value: str) -> None:
        if self.device == "phone":
            self.reach(self.menu(title))
        self.menu(title).select_option(value)

    def sees_rows(self, count: int) -> Locator:
        rows = self.page.locator(".row:visible")
        expect(rows).to_have_count(count)
        return rows

    def look(self, name: str) -> None:
        """Checks that nothing is wider than the screen, and that no text became markup."""
        overflow = "document.documentElement.scrollWidth - innerWidth"
        assert self.page.evaluate(overflow) <= 0, name
        expect(self.page.locator("img")).to_have_count(0)
        assert self.page.title().startswith("trapline"), name
        for scheme in SCHEMES if self.screenshots else []:
            self.page.emulate_media(color_scheme=scheme)
            path = f"{self.screenshots}/{name}-{self.device}-{scheme}.png"
            self.page.screenshot(path=path, full_page=True)


Check = Callable[[Reader], None]
