"""Steps in a browser that must end before a test goes on."""

from playwright.sync_api import expect


def go_back(tab):
    """After an update in place, Back reloads the page, but only once Playwright's own wait is over."""
    tab.evaluate("document.documentElement.dataset.left = ''")
    tab.go_back()
    expect(tab.locator("html[data-left]")).to_have_count(0)
    tab.wait_for_load_state()
