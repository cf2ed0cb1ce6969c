"""Figures as bytes."""

import io
import warnings
from collections.abc import Callable, Sequence

from matplotlib.figure import Figure
from PIL import Image

from stgan_bench.figures import fonts


def encode(figure: Figure, suffix: str) -> bytes:
    buffer = io.BytesIO()
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(suffix)
    fonts.cover(figure)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        if engine := figure.get_layout_engine():  # left to `savefig`, the layout would cost one more drawing
            engine.execute(figure)
            figure.set_layout_engine(None)
        figure.savefig(buffer, format=suffix, dpi=300 if suffix == "pdf" else "figure", metadata=undated)
    return buffer.getvalue()


def raster(figure: Figure, frames: Sequence[Callable[[], None]] = ()) -> tuple[str, bytes]:
    """A PNG, or a GIF if there are frames, each of which changes the figure."""
    if not frames:
        return "png", encode(figure, "png")
    images, buffer = [], io.BytesIO()
    for advance in frames:
        advance()
        images.append(Image.open(io.BytesIO(encode(figure, "png"))).convert("RGB"))
    images[0].save(buffer, "gif", save_all=True, append_images=images[1:], duration=300, loop=0)
    return "gif", buffer.getvalue()
