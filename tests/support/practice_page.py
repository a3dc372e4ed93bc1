"""The practice table in a child process, open in Chromium on a phone's screen, and used as a person would use it."""

import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Locator, Response, ViewportSize, sync_playwright
from playwright.sync_api import Error as PageError
from playwright.sync_api import TimeoutError as PageTimeout

CHROMIUM = shutil.which("chromium")
REMATCH = "Rematch"
PHONE = ViewportSize(width=390, height=844)
_CHECKOUT = Path(__file__).parents[2]
_OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
_PATIENCE_MS = 20_000
_IS_READY = """() => { const page = window.simcordPreview;
    return page?.ready && page.awaitingRevision === null && !page.transport.uncertainRequestId
        && document.getElementById("practice-banner").textContent !== "" }"""
_IS_IN_VIEW = """(control) => { const box = control.getBoundingClientRect(), x = box.x + box.width / 2;
    return [box.top + 2, box.bottom - 2].every((y) => control.contains(document.elementFromPoint(x, y))) }"""


class Locked(Exception):
    """The page takes no more actions."""


class NotSent(Exception):
    """The page was touched, and sent nothing."""


class Unreachable(Exception):
    """The control is not there, or not in view, so it was not touched."""


class PracticePage:
    """One browser tab. Each action waits for its end, and returns simcord's receipt for it.

    A receipt's `dispatched` says whether the action reached the bot. `page` is Playwright's, for all the rest.
    """

    def __init__(self, browser: Browser, address: str, screen: ViewportSize = PHONE) -> None:
        self._browser = browser
        self.page = browser.new_page(viewport=screen, has_touch=True)
        self.page.set_default_timeout(_PATIENCE_MS)
        self._messages = self.page.locator("#channel-timeline .channel-message")
        self.page.goto(address)
        self.wait_until_ready()

    def another_tab(self) -> "PracticePage":
        """Opens the same table in a second tab, for another person."""
        return PracticePage(self._browser, self.page.url)

    def wait_until_ready(self) -> None:
        """Waits until the page has drawn all that it has, and takes actions."""
        try:
            self.page.wait_for_function(_IS_READY)
        except PageTimeout:
            raise Locked(self.page.locator("#action-status").text_content()) from None

    def wait_for_text(self, text: str | re.Pattern[str], seconds: float = 60) -> None:
        """Waits, without touching the page, until a message has that text."""
        self._messages.filter(has_text=text).last.wait_for(timeout=seconds * 1000)

    def viewers(self) -> list[str]:
        return self.page.locator("#viewer-picker option").all_inner_texts()

    def viewer(self) -> str:
        return self.page.locator("#viewer-picker option:checked").inner_text()

    def channels(self) -> list[str]:
        """The channels' names, without their `#`."""
        return [name.removeprefix("#") for name in self.page.locator("#channel-picker option").all_inner_texts()]

    def channel(self) -> str:
        return self.page.locator("#channel-picker option:checked").inner_text().removeprefix("#")

    def banner(self) -> str:
        """What the page says above the channel."""
        return self.page.locator("#practice-banner").inner_text()

    def text(self) -> str:
        """All that the channel says."""
        return self.page.locator("#channel-timeline").inner_text()

    def last_message(self) -> str:
        return self._messages.last.inner_text()

    def buttons(self) -> list[str]:
        """The labels of the last message's buttons that can be pressed, with their emoji."""
        labels = self._messages.last.locator("button.component-button:not([disabled])").all_inner_texts()
        return [" ".join(label.split()) for label in labels]

    def selects(self) -> list[str]:
        """What the last message's selects say while they are closed."""
        return [label.strip() for label in self._messages.last.locator(".select-trigger").all_inner_texts()]

    def screenshot(self, path: Path | str) -> None:
        self.page.screenshot(path=path)

    def scroll(self, pixels: int) -> None:
        """Turns the mouse wheel over the channel. Down is positive."""
        self.page.mouse.move(20, 300)
        self.page.mouse.wheel(0, pixels)

    def switch_to(self, viewer: str) -> dict[str, Any]:
        return self._act("viewer", lambda: self.page.select_option("#viewer-picker", label=viewer))

    def go_to(self, channel: str) -> dict[str, Any]:
        """Goes to the last channel or thread whose name contains the text."""
        id = self.page.locator("#channel-picker option").filter(has_text=channel).last.get_attribute("value")
        return self._act("viewer", lambda: self.page.select_option("#channel-picker", id))

    def say(self, text: str) -> dict[str, Any]:
        """Sends an ordinary message."""
        self.wait_until_ready()
        self.page.locator("#channel-composer-input").fill(text)
        return self._act("send_message", self.page.locator("#send-message").tap)

    def tap(self, label: str) -> dict[str, Any]:
        """Taps the newest button with that label. It has to be in view, since nothing here scrolls to it."""
        words = r"\s*".join(map(re.escape, label.split()))
        button = self._messages.locator("button.component-button").filter(has_text=re.compile(f"^{words}$")).last
        return self._act("click", lambda: self._touch(button))

    def open_select(self, placeholder: str) -> list[str]:
        """Opens the newest select that says so, and returns the labels of its options."""
        self.wait_until_ready()
        self._touch(self._messages.locator(".select-trigger").filter(has_text=placeholder).last)
        options = self.page.locator(".preview-select.is-open .option-label")
        try:
            options.first.wait_for()
        except PageTimeout:
            raise NotSent(f"the select {placeholder} did not open") from None
        return options.all_inner_texts()

    def pick(self, label: str) -> dict[str, Any]:
        """Picks the first option with that text in the open select."""
        option = self.page.locator(".preview-select.is-open .select-option").filter(has_text=label).first
        return self._act("select", option.tap)

    def tick(self, *labels: str) -> dict[str, Any]:
        """Ticks the options with those texts in the open select, which allows several, and applies them."""
        select = self.page.locator(".preview-select.is-open")
        for label in labels:
            select.locator(".select-option").filter(has_text=label).first.tap()
        return self._act("select", select.get_by_role("button", name="Apply").tap)

    def fill_form(self, **fields: str | list[str]) -> dict[str, Any]:
        """Fills in the open form and submits it. A field is named by its key, and a list has the labels to pick."""
        form = self.page.locator("form.modal-dialog")
        for key, value in fields.items():
            field = form.locator(f'.modal-field[data-custom-id="{key}"]')
            if isinstance(value, str):
                field.locator("input, textarea").fill(value)
                continue
            field.locator(".select-trigger").tap()
            for label in value:
                field.locator(".select-option").filter(has_text=label).first.tap()
            if (apply := field.get_by_role("button", name="Apply")).count() and apply.is_visible():
                apply.tap()
        return self._act("modal_submit", form.get_by_role("button", name="Submit").tap)

    def type_command(self, name: str, /, **options: object) -> None:
        """Types a slash command and its options, and leaves it unsent. Of suggested values it takes the first."""
        self.wait_until_ready()
        composer, keyboard = self.page.locator("#channel-composer"), self.page.keyboard
        composer.locator("textarea").tap()
        composer.locator("textarea").clear()
        keyboard.type(f"/{name}")
        composer.locator(".command-entry").filter(has=self.page.get_by_text(f"/{name}", exact=True)).tap()
        for option, value in options.items():
            field = composer.locator(f'.command-option-input[data-option="{option}"]')
            if not field.count():
                composer.locator(".command-ghost").tap()
                composer.get_by_role("option", name=re.compile(rf"^{option}\b")).tap()
            field.focus()
            keyboard.type(str(value))
            if field.get_attribute("role") == "combobox":
                composer.get_by_role("option").filter(has_text=str(value)).first.tap()

    def send(self) -> dict[str, Any]:
        """Sends the command that has been typed."""
        return self._act("run_command", self.page.locator("#send-message").tap)

    def command(self, name: str, /, **options: object) -> dict[str, Any]:
        self.type_command(name, **options)
        return self.send()

    def _touch(self, control: Locator) -> None:
        """Taps a control where it is."""
        try:
            element = control.element_handle(timeout=1000)
            self.page.wait_for_function(_IS_IN_VIEW, arg=element, timeout=2000)
            element.tap(timeout=5000, scroll="none")
        except PageError as error:
            raise Unreachable(f"{control}: {error.message.splitlines()[0]}") from None

    def _act(self, kind: str, touch: Callable[[], object]) -> dict[str, Any]:
        def is_the_answer(response: Response) -> bool:
            return response.url.endswith("/api/action") and f'"kind":"{kind}"' in (response.request.post_data or "")

        self.wait_until_ready()
        try:
            with self.page.expect_response(is_the_answer) as answer:
                touch()
        except PageTimeout:
            raise NotSent(kind) from None
        # The page does not read the body of an error, and then Playwright would wait for it for ever.
        receipt: dict[str, Any] = answer.value.json() if answer.value.ok else {"status": answer.value.status}
        self.wait_until_ready()
        return receipt


@contextmanager
def running_table() -> Iterator[str]:
    """Runs `mano demo`, and gives its address."""
    command = [sys.executable, "-m", "bot", "demo", "--no-browser"]
    with subprocess.Popen(command, cwd=_CHECKOUT, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            address = next((line.strip() for line in process.stdout or () if "http://127.0.0.1" in line), None)
            if address is None:
                raise RuntimeError("the practice table did not start")
            yield address
        finally:
            process.terminate()


@contextmanager
def open_browser() -> Iterator[Browser]:
    """The Chromium that is on the PATH."""
    if CHROMIUM is None:
        raise RuntimeError("there is no chromium on the PATH")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE) as browser,
    ):
        yield browser


@contextmanager
def open_page(browser: Browser, screen: ViewportSize = PHONE) -> Iterator[PracticePage]:
    """A new practice table, open in that browser. All tabs are closed afterwards."""
    with running_table() as address:
        try:
            yield PracticePage(browser, address, screen)
        finally:
            for context in browser.contexts:
                context.close()


def plain_move(buttons: list[str]) -> str | None:
    """The button that moves a spar on, or None while the bot is playing."""
    starts = (REMATCH, "Ready", "⚔", "Strike", "End turn")
    return next((label for start in starts for label in buttons if label.startswith(start)), None)
