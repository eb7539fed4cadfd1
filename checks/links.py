"""Fails for each link in the manual that leads to no file, or to no heading."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def is_broken(link: str, page: Path) -> bool:
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return not target.exists() or bool(anchor) and anchor not in anchors(target)


def main() -> None:
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text())]
    broken = [f"{page.relative_to(ROOT)}: {link}" for page, link in links if is_broken(link, page)]
    if broken:
        sys.exit("These links lead nowhere:\n" + "\n".join(broken))
    print(f"{len(links)} links in {len(pages)} pages lead somewhere")


if __name__ == "__main__":
    main()
