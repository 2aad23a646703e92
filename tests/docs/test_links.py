"""The manual is whole: Doxygen builds the pages of the README's table, and does not check their links."""

import re
import unittest
from pathlib import Path

README = Path(__file__).resolve().parents[2] / "README.md"
PAGES = sorted(README.parent.glob("docs/*.md"))


class Links(unittest.TestCase):
    def test_the_readme_lists_every_page(self):
        listed = re.findall(r"^\| \[.*?\]\(docs/([a-z-]+\.md)\)", README.read_text(), re.M)
        self.assertCountEqual(listed, [page.name for page in PAGES])

    def test_every_link_leads_to_a_file(self):
        for page in [README, *PAGES]:
            for target in re.findall(r"\]\((?!https?:)([^)#\s]+)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name} links to {target}")
