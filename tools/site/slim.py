"""Make the rendered site lighter to load."""

import re
from pathlib import Path

from fontTools import subset
from PIL import Image

ICON = re.compile(r'^\.(bi-[\w-]+)::before \{ content: "\\(\w+)"; \}\n?', re.M)


def save_small(picture: Image.Image, path: Path) -> None:
    """Save a plot with 256 colours, in a third of the bytes."""
    small = picture.quantize(method=Image.Quantize.FASTOCTREE)
    # Quantising leaves the paper a shade darker than the page.
    palette = small.getpalette(picture.mode) or []
    small.putpalette([255 if v > 250 else v for v in palette], picture.mode)
    small.save(path)


def _keep_used_icons(site: Path) -> None:
    """Quarto ships 280 kB for two thousand icons, and shows about ten."""
    used = {
        name
        for pattern in ("*.html", "*.js")
        for path in site.rglob(pattern)
        for name in re.findall(r"\bbi-[\w-]+", path.read_text("utf-8"))
    }
    for sheet in site.rglob("bootstrap-icons.css"):
        css, file = sheet.read_text("utf-8"), sheet.with_suffix(".woff")
        points = [point for name, point in ICON.findall(css) if name in used]
        if points:
            css = ICON.sub(lambda rule: rule[0] * (rule[1] in used), css)
            sheet.write_text(css, "utf-8")
            wanted = f"--unicodes={','.join(points)}", "--flavor=woff"
            subset.main([str(file), *wanted, f"--output-file={file}"])


def slim(site: Path) -> None:
    _keep_used_icons(site)
    for path in site.rglob("figure-html/*.png"):
        with Image.open(path) as picture:
            save_small(picture.convert("RGBA"), path)
