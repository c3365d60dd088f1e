"""A lesson's figure on a page: it can be enlarged without a script, and downloaded in each format."""

from pathlib import Path

from PIL import Image

from tutorials._course import Figure

from .pages import raw
from .widgets.markup import joined, tag

FORMATS = ("png", "svg", "pdf")


def picture(figure: Figure, files: list[Path], folder: str, *more_links: str, note: str = "") -> str:
    """Markdown for a figure. `folder` is the way from the page to the site's figures/."""
    first, *others = (f"{folder}/{file.name}" for file in files)
    sharpest = next((address for address in others if address.endswith(".svg")), first)
    with Image.open(files[0]) as image:  # with its size known, the page does not jump when a picture arrives
        small = tag("img", src=first, alt=figure.caption, width=image.width, height=image.height, loading="lazy")
    large = f"large-{files[0].stem}"
    close = tag("button", "Close", popovertarget=large, popovertargetaction="hide")
    enlarged = tag("div", close, tag("img", src=sharpest, alt=figure.caption, loading="lazy"), id=large, popover=True)
    downloads = [tag("a", file.suffix[1:].upper(), href=f"{folder}/{file.name}", download=True) for file in files]
    links = tag("p", tag("button", "Enlarge", popovertarget=large), *downloads, *more_links, class_="picture-links")
    above = joined([tag("button", small, popovertarget=large, tabindex=-1, class_="small"), enlarged])
    return f"::::{{container}} picture\n{raw(above)}\n\n{figure.caption} {note}\n\n{raw(links)}\n::::"


def anchor(figure: Figure) -> str:
    """The identifier of a figure's cell on its lesson's page."""
    return f"figure-{figure.name}"
