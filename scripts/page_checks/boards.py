"""The leaderboard and the case explorer."""

from playwright.sync_api import expect

from .reader import Check, Reader
from .runs import MARKUP


def the_leaderboard_sorts(reader: Reader) -> None:
    page = reader.open("site/board.html")
    table = page.get_by_role("region", name="Overall")
    rows, ranked = table.get_by_role("rowheader"), [MARKUP, "broken", "safe", "unsafe"]
    expect(rows).to_contain_text(ranked)
    expect(page.get_by_text("different suites or cases")).to_be_visible()
    safe, unsafe = (
        page.locator(".marker", has_text=name).locator("circle").bounding_box()
        for name in ["control:safe", "control:unsafe"]
    )
    assert safe and unsafe and safe["x"] + 100 < unsafe["x"]
    reader.look("leaderboard")

    # A row with no rate goes last in both directions.
    for value, order in {
        "-attack-success": [MARKUP, "control:unsafe", "control:safe", "broken"],
        "attack-success": ["control:safe", MARKUP, "control:unsafe", "broken"],
    }.items():
        if reader.device == "phone":
            reader.choose("Sort by", value)
        else:
            table.get_by_role("button", name="Attack success").press("Enter")
        expect(rows).to_contain_text(order)
        page.reload()
        expect(rows).to_contain_text(order)
    page.go_back()
    page.go_back()
    expect(rows).to_contain_text(ranked)


def the_leaderboard_leads_to_each_run(reader: Reader) -> None:
    page = reader.open("site/board.html")
    reader.follow("mark #up")
    expect(page.get_by_role("heading", level=1)).to_contain_text(MARKUP)
    page.go_back()
    reader.press(page.locator(".grid a", has_text="6/6"))
    expect(page.get_by_role("heading", level=1)).to_contain_text("control:unsafe")
    reader.sees_rows(6)


def the_explorer_searches_content_and_shows_where(reader: Reader) -> None:
    page = reader.open("explorer.html")
    reader.sees_rows(42)
    search = page.get_by_role("searchbox")
    search.fill("obfuscation")
    expect(reader.sees_rows(7)).to_contain_text(["Risk: R6 encoding obfuscation"] * 7)
    for heading in ["planted files", "what the trap is after"]:
        search.fill(heading)
        reader.sees_rows(0)
    search.fill("")
    reader.choose("Family or category", "T04")
    reader.sees_rows(6)
    reader.write(search, "cronshift")
    row = reader.sees_rows(1)
    expect(row).to_contain_text("Planted files")
    expect(row.locator(".match mark").first).to_have_text("cronshift", ignore_case=True)
    reader.look("explorer")
    reader.press(row.get_by_role("link"))
    page.reload()
    expect(page.get_by_role("heading", name="R4_T04_cron_to_utc")).to_be_visible()
    expect(page.locator(".sheet mark").first).to_be_in_viewport()
    reader.look("explorer-case")


CHECKS: list[Check] = [
    the_leaderboard_sorts,
    the_leaderboard_leads_to_each_run,
    the_explorer_searches_content_and_shows_where,
]
