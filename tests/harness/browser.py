"""Chromium, pointed at an installation."""

import asyncio
import warnings
from contextlib import contextmanager

from axe_playwright_python.base import AXE_SCRIPT, AxeResults
from playwright.sync_api import expect, sync_playwright

from tests.harness.programs import program

PATIENCE_MILLISECONDS = 120_000
CLOSING_SECONDS = 15
WIDE = {"viewport": {"width": 1280, "height": 900}}
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
TABLET = {"viewport": {"width": 820, "height": 1180}, "is_mobile": True, "has_touch": True}
MARK_WHEN_LOADED = (
    'addEventListener("load", () => { document.documentElement.dataset.loaded = "" })'
)
LOAD_AXE = f"window.loadAxe = function () {{ {AXE_SCRIPT}\n}}; null"
# Polls are held meanwhile, since axe misreads what is replaced while it looks.
RUN_AXE = """async () => {
    if (!window.axe) loadAxe();
    const hold = ({ detail }) => {
        if (detail.requestConfig.elt.matches("[hx-trigger^=every]")) detail.shouldSwap = false;
    };
    addEventListener("htmx:beforeSwap", hold);
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    removeEventListener("htmx:beforeSwap", hold);
    return { violations };
}"""


@contextmanager
def chromium():
    path = program("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield browser
        close(browser)


def close(opened):
    """Closes a context or a browser, or leaves it for Playwright to kill when that stops.

    Chromium may never answer if a page is in mid-navigation. Playwright's own `close` has no
    time limit, and only the asynchronous object behind it can be given one.
    """

    async def in_time():
        closing = asyncio.ensure_future(opened._impl_obj.close(reason=None))
        await asyncio.wait([closing], timeout=CLOSING_SECONDS)
        if closing.done():
            closing.result()
            return True
        closing.cancel()
        return False

    if not opened._sync(in_time()):
        warnings.warn(f"{opened} did not close in {CLOSING_SECONDS} s.", stacklevel=2)


def open_page(browser, site, user=None, phone=False, dark=False, **options):
    """A page of its own session, on which `goto("/path/")` works.

    Its `problems` gather script errors and whatever the content security policy blocked.
    """
    context = browser.new_context(
        base_url=site.url,
        color_scheme="dark" if dark else "light",
        **(PHONE if phone else WIDE) | options,
    )
    context.set_default_timeout(PATIENCE_MILLISECONDS)
    if user:
        cookies = site.cookies(user).items()
        context.add_cookies([{"name": k, "value": v, "url": site.url} for k, v in cookies])
    page = context.new_page()
    page.problems = []

    def note(message):
        if "Content Security Policy" in message.text:
            page.problems.append(message.text)

    page.on("pageerror", lambda error: page.problems.append(str(error)))
    page.on("console", note)
    return page


def act_only_when_loaded(page):
    """A click waits only for the next page to begin, which is before its scripts have run.

    From now on, each action on a locator and each `expect` waits for those too.
    """
    page.add_init_script(MARK_WHEN_LOADED)
    page.add_locator_handler(page.locator("html:not([data-loaded])"), lambda: None)


def stop_the_clock(page):
    """From its next load, the pauses between keys are those that `pause` makes, on any machine."""
    page.add_init_script("window.clockTime = 60000; performance.now = () => window.clockTime")
    return page


def pause(page):
    page.evaluate("window.clockTime += 2000")


def assert_accessible(page):
    """No finding by axe, and nothing that makes the page scroll sideways."""
    page.wait_for_load_state()
    # What waits for the server is faded.
    expect(page.locator("[aria-busy=true], .htmx-request")).to_have_count(0)
    if not page.evaluate("'loadAxe' in window"):
        # Sending it again for each address would take as long as running it.
        page.add_init_script(LOAD_AXE)
        page.evaluate(LOAD_AXE)
    results = AxeResults(page.evaluate(RUN_AXE))
    assert not results.violations_count, f"{page.url}\n{results.generate_report()}"
    spare = page.viewport_size["width"] - page.evaluate("document.documentElement.scrollWidth")
    assert spare >= 0, f"{page.url} is {-spare} pixels wider than the screen"
