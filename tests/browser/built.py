"""The pages that `make docs` built."""

from tools.site.book import ROOT

SITE = ROOT / "_docs"
HTML = {
    path.relative_to(SITE).as_posix(): path.read_text(encoding="utf-8")
    for path in sorted(SITE.rglob("*.html"))
}
LIVE = [name for name, html in HTML.items() if 'type="range"' in html]
