"""Pictures in a student's text: checked, made small enough to keep, and referred to by name."""

import base64
import hashlib
import io
import re
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from urllib.parse import quote

from logreg_grader.files import MB

DATA_URL = re.compile(r"data:image/[\w.+-]{1,20};base64,([A-Za-z0-9+/=]*+)")
MAX_PICTURE_BYTES = 1 * MB
# In one notebook.
MAX_PICTURES, MAX_PIXELS = 30, 150_000_000

_MAX_PIXELS_KEPT = 16_000_000
_KINDS = {"PNG": "png", "JPEG": "jpeg", "MPO": "jpeg", "GIF": "gif", "WEBP": "webp"}
_IMG_TAG = re.compile(r"<img\b[^<>]*+>", re.IGNORECASE)
_SOURCE = re.compile(r"""\bsrc\s*+=\s*+(?:"([^"]*+)|'([^']*+)|([^\s>]*+))""", re.IGNORECASE)
_LINKED = re.compile(r"!\[[^\[\]\n]*+\]\(<?(?:attachment:([\w.-]*+))?")


@dataclass(frozen=True)
class Remark:
    """A student's Markdown. It calls each of its pictures, a data URL, `attachment:NAME`."""

    text: str
    pictures: dict[str, str] = field(default_factory=dict)


class Album:
    """The pictures of one notebook, which share its limits."""

    def __init__(self) -> None:
        self._urls: dict[str, str | None] = {}
        self._pixels_left = float(MAX_PIXELS)
        # A file that was only linked to, a drawing that is no raster, or one past the limits.
        self.has_lost_some = False

    def join(self, parts: Iterable[tuple[str, Mapping[str, str]]]) -> Remark:
        """Texts, each with its cell's attachments, as one."""
        pictures: dict[str, str] = {}
        texts = [self._lift(text, attached, pictures) for text, attached in parts]
        text = "\n\n".join(dict.fromkeys(texts))
        self.has_lost_some |= any(name not in pictures for name in _LINKED.findall(text))
        return Remark(text, pictures)

    def _lift(self, text: str, attached: Mapping[str, str], pictures: dict[str, str]) -> str:
        def keep(content: str, name: str = "") -> str:
            url = self._url(content)
            if not re.fullmatch(r"[\w.-]+", name, re.ASCII) or pictures.get(name, url) != url:
                name = f"picture-{hashlib.sha256(content.encode()).hexdigest()[:8]}"
            if url:
                pictures[name] = url
            self.has_lost_some |= not url
            return f"attachment:{name}"

        text = DATA_URL.sub(lambda found: keep(found[1]), _IMG_TAG.sub(_as_markdown, text))
        self.has_lost_some |= len(attached) > MAX_PICTURES
        for name, content in list(attached.items())[:MAX_PICTURES]:
            link = keep(content, name)
            for spelling in {name, quote(name), quote(name, safe="()!'*,")}:
                text = text.replace(f"attachment:{spelling})", f"{link})")
            if link not in text:
                text = f"{text}\n\n![]({link})".lstrip()
        return text

    def _url(self, content: str) -> str | None:
        if content not in self._urls and len(self._urls) < MAX_PICTURES:
            try:
                with warnings.catch_warnings(action="ignore"):
                    kind, data = self._checked(base64.b64decode(content))
                self._urls[content] = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
            except Exception:  # Pillow's errors share no base class.
                self._urls[content] = None
        return self._urls.get(content)

    def _checked(self, data: bytes) -> tuple[str, bytes]:
        from PIL import Image, ImageOps

        with Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP", "BMP"]) as image:
            pixels = image.width * image.height
            # A progressive JPEG is decoded once for each scan, and usually has ten.
            scans = data.count(b"\xff\xda") if image.info.get("progressive") else 0
            if (work := pixels * max(1, scans / 10)) > self._pixels_left:
                raise ValueError("too many pixels")
            self._pixels_left -= work
            is_small = len(data) <= MAX_PICTURE_BYTES and pixels <= _MAX_PIXELS_KEPT
            if is_small and image.format in _KINDS:
                image.verify()
                return _KINDS[image.format], data
            image.thumbnail((2000, 2000))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
        # Handwriting on a tablet is often black on nothing.
        page = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert(
            "RGB"
        )
        while True:
            page.save(saved := io.BytesIO(), "JPEG", quality=80)
            if saved.tell() <= MAX_PICTURE_BYTES:
                return "jpeg", saved.getvalue()
            page.thumbnail((page.width * 3 // 4 + 1, page.height * 3 // 4 + 1))


def _as_markdown(tag: re.Match[str]) -> str:
    source = _SOURCE.search(tag[0])
    return f"![]({''.join(source.groups(''))})" if source else tag[0]
