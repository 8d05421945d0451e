"""Every relative link and anchor in the Markdown files leads somewhere."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import cmarkgfm

ROOT = Path(__file__).parents[1]
PLACES = ("*.md", "docs/*.md", "benchmarks/*.md", "suites/*.md", "examples/*.md", "examples/*/README.md")


def html(page):
    return cmarkgfm.github_flavored_markdown_to_html(page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub names them, with a number after a repeated heading."""
    headings = re.findall(r"<h\d>(.*?)</h\d>", html(page))
    names = [re.sub(r"<.*?>|&\w+;|[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
    return {f"{name}-{n}" if n else name for name in names for n in range(names.count(name))}


def links(page):
    for link in map(urlsplit, re.findall(r'<(?:a href|img src)="(.*?)"', html(page))):
        if not link.scheme:
            yield (page.parent / unquote(link.path) if link.path else page).resolve(), link.fragment


def broken(page):
    return [
        (target.name, anchor)
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]


def test_every_link_resolves():
    found = {str(page.relative_to(ROOT)): broken(page) for place in PLACES for page in ROOT.glob(place)}
    assert {page: dead for page, dead in found.items() if dead} == {}


def test_a_missing_file_or_heading_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# The `gate.yml` file\n\n[a](#the-gateyml-file) [b](#gone) [c](gone.md) `[d](code.md)`", "utf-8")
    assert broken(page) == [("page.md", "gone"), ("gone.md", "")]


def test_the_readme_links_every_page():
    linked = {target for target, _ in links(ROOT / "README.md")}
    assert [page.name for page in ROOT.glob("docs/*.md") if page.resolve() not in linked] == []
