"""Real Chromium, and the producer's path through the review page."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import makolet

SCRIPT = "Dana: Did you pay the arnona?\nYoni: Lend me your mechaded first.\nDana: Take it, then."
expect.set_options(timeout=120_000)


@contextmanager
def browser_page():
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("install Chromium first")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=[*quiet, "--disable-quic"]
        )
        page = browser.new_page()
        page.set_default_timeout(90_000)
        yield page


def take_files():
    return {file.name for file in Path("episodes").glob("**/*.take-*.json")}


def fix_a_word_and_redo_a_line(page):
    """`page` shows the episode that SCRIPT makes; it may be a frame."""
    audio = Path(makolet.status()[0].audio)
    takes, first = take_files(), audio.read_bytes()
    flagged = page.locator(".words .about").first
    expect(flagged).to_contain_text("mechaded")
    expect(flagged).to_contain_text("Guessed")
    flagged.press("Enter")
    expect(page.get_by_role("radio", name="ded")).to_be_checked()
    page.get_by_role("radio", name="ded").press("ArrowLeft")
    page.get_by_role("button", name="Hear it", exact=True).click()
    expect(page.locator("[data-try].playing")).to_be_visible()
    page.get_by_role("radio", name="cha").press("Enter")
    expect(page.locator("#toast.done")).to_be_visible()
    expect(page.locator(".transcript .term:has-text('mechaded') b")).to_have_text("cha")
    assert "meχˈaded" in Path("words.csv").read_text("utf-8")
    assert [name[:4] for name in take_files() - takes] == ["yoni"]
    takes, second = take_files(), audio.read_bytes()

    page.locator(".takes").first.click()
    page.get_by_role("button", name="Make a new take").click()
    expect(page.locator(".take-list .used")).to_contain_text("Take 1")
    assert [name[:4] for name in take_files() - takes] == ["dana"]
    assert len({first, second, audio.read_bytes()}) == 3
    assert makolet.status()[0].state == "delivered"
    return second
