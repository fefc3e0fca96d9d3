"""Pictures that are kept inside a project or a lesson, as PNG files in base64."""

import base64
import io
import struct
from pathlib import Path

from explorer.errors import Refusal

MOST_BYTES = 5_000_000
MOST_PIXELS = 4_000
"""Along each side of a picture."""
_SLIDE_PIXELS = 1_600


def png_size(png: bytes) -> tuple[int, int]:
    width, height = struct.unpack(">II", png[16:24])
    return width, height


def checked_picture(encoded: str) -> str:
    """For a model's validator. An empty string is no picture."""
    if not encoded:
        return encoded
    from PIL import Image

    if len(encoded) * 3 // 4 > MOST_BYTES:
        raise ValueError(f"a picture exceeds the limit of {MOST_BYTES // 10**6} MB")
    try:
        png = base64.b64decode(encoded, validate=True)
        fits = png[12:16] != b"IHDR" or max(png_size(png)) <= MOST_PIXELS
        if fits:
            with Image.open(io.BytesIO(png), formats=["PNG"]) as image:
                fits = image.size == png_size(png)
                if fits:
                    image.load()
    except (ValueError, OSError, SyntaxError, struct.error, Image.DecompressionBombError):
        raise ValueError("a picture is not a complete PNG file in base64") from None
    if not fits:
        raise ValueError(f"a picture exceeds the limit of {MOST_PIXELS:,} pixels on a side")
    return encoded


def picture_from(path: Path) -> str:
    """No larger than a slide needs, upright, and on white so that it shows in any theme."""
    from PIL import Image, ImageOps

    try:
        with Image.open(path, formats=["PNG", "JPEG", "GIF", "WEBP", "BMP"]) as opened:
            image = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise Refusal(
            f"{path.name} could not be read as a picture. Save it as PNG or JPEG, and try again."
        ) from None
    image.thumbnail((_SLIDE_PIXELS, _SLIDE_PIXELS * 9 // 16))
    on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    on_white.convert("RGB").save(png := io.BytesIO(), "PNG")
    return base64.b64encode(png.getvalue()).decode()
