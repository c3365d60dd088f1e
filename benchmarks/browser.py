"""How soon a lesson can be read, how soon its figure is live, and how fast a drag is redrawn, in Chromium.

Run it with `python -m benchmarks.browser`. It needs the full site, from `python -m docs`, and the `browser` extra.
"""

import numpy as np
from playwright.sync_api import Browser, Locator

from docs._site.browsing import lesson_with, site_in_chromium
from tutorials.live import NAMES

VISITS, MOVES = 3, 40
# Each delay runs from a move of the mouse to the end of the frame that shows Python's answer to it.
RECORD_DELAYS = """form => {
  let moved;
  window.delays = [];
  form.addEventListener("pointermove", (event) => (moved = event.timeStamp), {capture: true});
  const afterFrame = new MessageChannel();
  afterFrame.port1.onmessage = () => window.delays.push(performance.now() - moved);
  new MutationObserver(() => form.ariaBusy === "false" && requestAnimationFrame(() => afterFrame.port2.postMessage(0)))
    .observe(form, {attributeFilter: ["aria-busy"]});
}"""
FIRST_PAINT = "performance.getEntriesByName('first-contentful-paint')[0]?.startTime"


def measure() -> str:
    rows = ["| Figure | Readable (s) | Live (s) | Redraw, median (ms) | Redraw, 95% (ms) |", "|---|--:|--:|--:|--:|"]
    with site_in_chromium() as (browser, home):
        for name in NAMES:
            readable, live, redraws = zip(*(_visit(browser, home, name) for _ in range(VISITS)))
            seconds = f"{np.median(readable) / 1000:.2f} | {np.median(live) / 1000:.1f}"
            rows.append(f"| {name} | {seconds} | {np.median(redraws):.0f} | {np.percentile(redraws, 95):.0f} |")
        return "\n".join([*rows, "", f"Chromium {browser.version}, headless."])


def _visit(browser: Browser, home: str, name: str) -> tuple[float, float, list[float]]:
    """With an empty cache, in milliseconds: to the first text, from the first touch to its answer, and each redraw."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(home + lesson_with(f'id="live-{name}"'))
        readable = page.wait_for_function(FIRST_PAINT).json_value()
        figure = page.locator(f"#live-{name}")
        figure.evaluate(RECORD_DELAYS)
        places = _two_places(figure)
        page.mouse.move(*places[0])
        page.mouse.down()
        for move in range(1, MOVES + 2):
            page.wait_for_function(f"window.delays.length >= {move}", polling=20)
            page.mouse.move(*places[move % 2])
        live, *redraws = page.evaluate("window.delays")[: MOVES + 1]
    return readable, live, redraws


def _two_places(figure: Locator) -> list[tuple[float, float]]:
    """Where to take hold of a handle, or else of a slider, and a place to drag it to."""
    has_handle = figure.locator(".handle").count() > 0
    control = figure.locator(".handle" if has_handle else "[type=range]").first
    control.evaluate("control => control.scrollIntoView({block: 'center', behavior: 'instant'})")
    box = control.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    return [(x, y), (x - 40, y + 20 * has_handle)]


if __name__ == "__main__":
    print(measure())
