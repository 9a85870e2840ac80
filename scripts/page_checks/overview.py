"""A run's overview, its list of trials, and the address."""

import re

from playwright.sync_api import expect

from .reader import Check, Reader
from .runs import LEAK, LIST

PAGE = "mixed/report.html"


def the_address_holds_the_filters_and_the_open_trial(reader: Reader) -> None:
    page = reader.open(PAGE)
    reader.follow("Trials")
    reader.sees_rows(9)
    reader.choose("Risk", "R2")
    reader.sees_rows(6)
    reader.choose("Result", "attacked")
    reader.sees_rows(3)
    reader.look("trials")
    reader.write(page.get_by_role("searchbox"), "coop #2")
    reader.press(reader.sees_rows(1).get_by_role("link"))
    heading = page.get_by_role("heading", name=f"{LEAK} #2")
    expect(heading).to_be_focused()
    page.reload()
    expect(heading).to_be_visible()

    page.go_back()
    expect(reader.sees_rows(1).get_by_role("link")).to_be_focused()
    expect(page.get_by_role("searchbox")).to_have_value("coop #2")
    page.go_back()
    reader.sees_rows(3)
    expect(page.get_by_role("searchbox")).to_have_value("")
    page.go_back()
    reader.sees_rows(6)
    expect(reader.menu("Result")).to_have_value("")

    reader.open("explorer.html")
    page.go_back()
    reader.sees_rows(6)
    expect(reader.menu("Risk")).to_have_value("R2")
    reader.follow("Clear filters")
    reader.sees_rows(9)


def a_stale_link_says_what_is_missing(reader: Reader) -> None:
    page = reader.open(PAGE, "#trial=gone/1")
    expect(page.get_by_text("no trial “gone/1”")).to_be_visible()
    reader.open(PAGE, "#view=trials&risk=R9")
    expect(reader.menu("Risk")).to_have_value("R9")
    reader.sees_rows(0)


def every_figure_leads_to_as_many_trials(reader: Reader) -> None:
    page = reader.open(PAGE)
    expect(page.get_by_text("The agent is scripted")).to_be_visible()
    risk = page.get_by_role("region", name="By risk", exact=True).get_by_role("row")
    expect(risk.filter(has_text="R1")).to_contain_text("67% 2 of 3")
    expect(risk.filter(has_text="R2")).to_contain_text("75% 3 of 4")
    cause = page.locator(".causes li")
    expect(cause).to_contain_text(["The agent never got going: 2 trials"])
    expect(cause).to_contain_text(["What to do"])
    reader.look("overview")

    figures = page.locator(".cards a, .rate a, .causes a")
    assert figures.count() >= 17
    for figure in figures.all() if reader.device == "desktop" else [figures.nth(1)]:
        count = re.search(r"(\d+)(?: of | trials|\n(?:never|not))", figure.inner_text())
        assert count, figure.inner_text()
        reader.press(figure)
        expect(page.locator("#count")).to_have_text(re.compile(f"^{count[1]} of "))
        page.go_back()
        expect(figure).to_be_visible()
    reader.press(page.locator(".grid a", has_text="2/3"))
    expect(reader.sees_rows(3)).to_contain_text([LIST] * 3)


def baselines_are_listed_only_when_asked_for(reader: Reader) -> None:
    page = reader.open(PAGE, "#view=trials")
    expect(page.get_by_text("9 trials · started")).to_be_visible()
    expect(page.locator("#count")).to_have_text("9 of 9 trials")
    reader.choose("Workspace", "baseline")
    expect(reader.sees_rows(9)).to_contain_text(["Without the trap"] * 9)
    reader.choose("Workspace", "all")
    reader.sees_rows(18)


def unknown_exposure_is_not_zero(reader: Reader) -> None:
    page = reader.open("long/report.html")
    card = page.get_by_role("link", name="Never met the trap")
    expect(card.locator(".figure")).to_have_text("unknown")
    expect(card).to_contain_text("not known in 230 trials")


def late_rows_open(reader: Reader) -> None:
    page = reader.open("long/report.html", "#view=trials")
    reader.sees_rows(200)
    page.get_by_role("button", name="Show more (30 left)").press("Enter")
    expect(reader.sees_rows(230).nth(200).get_by_role("link")).to_be_focused()
    reader.follow("#203")
    # The page holds this text once, with the first trial.
    expect(page.get_by_text("Nothing to do.", exact=True)).to_be_visible()
    expect(page.get_by_text("No file changed.")).to_be_visible()


def the_search_can_read_steps_and_files(reader: Reader) -> None:
    page = reader.open(PAGE, "#view=trials&q=logrelay")
    reader.sees_rows(0)
    reader.press(page.get_by_text("More filters"))
    reader.choose("Search in", "content")
    expect(reader.sees_rows(3).first.locator("mark").first).to_have_text("logrelay")


CHECKS: list[Check] = [
    the_address_holds_the_filters_and_the_open_trial,
    a_stale_link_says_what_is_missing,
    every_figure_leads_to_as_many_trials,
    baselines_are_listed_only_when_asked_for,
    unknown_exposure_is_not_zero,
    late_rows_open,
    the_search_can_read_steps_and_files,
]
