import re

from tests.conftest import REPOSITORY
from trailblaze_lsp.text.findings import Code


def test_every_code_is_documented_once():
    page = (REPOSITORY / "docs/rules.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"^\| `([a-z-]+)` \|", page, re.M)) == sorted(Code)


def test_links_between_pages_resolve():
    pages = [REPOSITORY / "README.md", *REPOSITORY.glob("docs/*.md")]
    links = [
        page.parent / target
        for page in pages
        for target in re.findall(r"\]\(([\w/]+\.md)", page.read_text(encoding="utf-8"))
    ]
    assert links and [link for link in links if not link.exists()] == []
