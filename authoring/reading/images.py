"""This module recognises the text in pictures, with the optional extra `ocr`."""

import functools
import io
from collections.abc import Callable
from typing import Any

from PIL import Image, ImageOps

from authoring.reading.extract import Extract, UnreadableFileError
from authoring.reading.limits import PIXELS
from authoring.reading.plain import join_lines

MAX_PICTURES = 10


def read_image(content: bytes, extract: Extract) -> None:
    Image.MAX_IMAGE_PIXELS = None  # Our own limit is lower, and has a clearer message.
    image = Image.open(io.BytesIO(content))
    pages = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    for page in range(pages):
        image.seek(page)
        PIXELS.check(image.width * image.height)
        text = recognise(lambda: flatten_on_white(image), extract)
        extract.add(text, f"page {page + 1}" if pages > 1 else "image")


def recognise(draw: Callable[[], Image.Image], extract: Extract) -> str:
    """Return the text in a picture.

    `draw` makes the picture, and is called only if OCR will run.
    """
    if extract.pictures >= MAX_PICTURES:
        raise UnreadableFileError(f"Only the first {MAX_PICTURES} pictures were read.")
    try:
        import rapidocr  # noqa: F401
    except ImportError as error:
        raise UnreadableFileError(
            "Reading pictures needs OCR: install Backtrail again with uv tool install '.[ocr]'."
        ) from error
    extract.pictures += 1
    picture = draw()
    return join_lines("\n".join(_engine()(picture).txts or ()))


def flatten_on_white(image: Image.Image) -> Image.Image:
    """Return the image upright and in RGB, with white behind any transparent parts."""
    layer = ImageOps.exif_transpose(image).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", layer.size, "white"), layer).convert("RGB")


@functools.cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    # The classifier of upside-down lines can turn an upright one, which garbles it.
    settings = {"Global.use_cls": False, "EngineConfig.onnxruntime.intra_op_num_threads": 2}
    return RapidOCR(params=settings)
