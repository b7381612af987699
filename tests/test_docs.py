import re

from scripts.generate import generated
from tests.conftest import REPOSITORY
from trailblaze_lsp.rules.explanations import EXPLANATIONS
from trailblaze_lsp.text.findings import Code


def test_every_code_is_explained():
    assert sorted(EXPLANATIONS) == sorted(Code)


def test_the_schemas_and_the_rules_page_are_current():
    stale = [p.name for p, text in generated().items() if p.read_text(encoding="utf-8") != text]
    assert stale == [], "run `make generate`"


def test_links_between_pages_resolve():
    pages = [REPOSITORY / "README.md", *REPOSITORY.glob("docs/*.md")]
    links = [
        page.parent / target
        for page in pages
        for target in re.findall(r"\]\(([\w/-]+\.md)", page.read_text(encoding="utf-8"))
    ]
    assert links and [link for link in links if not link.exists()] == []
