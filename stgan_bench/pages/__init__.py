"""Self-contained HTML pages. Templates escape every value, so that users' text stays text."""

from base64 import b64encode
from typing import Any

import jinja2
from markupsafe import Markup

from stgan_bench.io.text import number

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__name__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def _breakable(name: str) -> Markup:
    """A line may break after each underscore."""
    return Markup("_<wbr>").join(name.split("_"))


_TEMPLATES.filters.update(number=number, breakable=_breakable)


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)


def inline_image(content: bytes, suffix: str) -> str:
    return f"data:image/{'svg+xml' if suffix == 'svg' else suffix};base64,{b64encode(content).decode()}"
