"""Fonts for names in any script, from those on the machine."""

from functools import cache

from matplotlib import font_manager, rcParams
from matplotlib.figure import Figure
from matplotlib.text import Text


def cover(figure: Figure) -> bool:
    """Gives each text the fonts that it needs, and says whether every character has one."""
    covered = True
    for text in figure.findobj(Text):
        if not text.get_text().isascii():
            families = list(map(_family, text.get_text().replace("\n", "")))
            text.set_fontfamily(list(dict.fromkeys([*rcParams["font.family"], *filter(None, families)])))
            covered &= all(families)
    return covered


@cache
def _family(character: str) -> str | None:
    """Matplotlib's own if it will do, and otherwise a sans-serif one before the others."""
    fonts = [font for font in font_manager.fontManager.ttflist if font.style == "normal" and font.weight == 400]
    for font in sorted(fonts, key=lambda font: (font.name != "DejaVu Sans", "Sans" not in font.name, font.name)):
        if not font.name.startswith("Last Resort") and _has(font, character):  # that one draws boxes
            return font.name
    return None


def _has(font: font_manager.FontEntry, character: str) -> bool:
    try:
        return bool(font_manager.get_font(font.fname).get_char_index(ord(character)))
    except OSError, RuntimeError:  # it was removed, or it holds bitmaps only
        return False
