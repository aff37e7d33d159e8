"""The chapter as one HTML file, with no script and nothing to load."""

import base64

from jinja2 import Environment, PackageLoader, StrictUndefined

from service.export.chapter.blocks import Figure, with_subscripts
from service.export.chapter.chapter import Chapter
from service.export.chapter.contents import contents
from service.export.chapter.drawing import picture


def write_html(chapter: Chapter) -> bytes:
    templates = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
    )
    page = templates.get_template("chapter.html").render(
        chapter=chapter,
        blocks=[(type(block).__name__, block) for block in contents(chapter)],
        with_subscripts=with_subscripts,
        address=_address,
    )
    return page.encode()


def _address(figure: Figure) -> str:
    return "data:image/png;base64," + base64.b64encode(picture(figure)).decode()
