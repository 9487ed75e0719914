"""Makes a MkDocs site of pages that are written to be read in the repository."""

import posixpath
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

ROOT = Path(__file__).resolve().parent.parent
README = ROOT / "README.md"
LOCAL_LINK = re.compile(r"(?<=\]\()(?!\w+:)[^)#\s]+(?=[#)])")


def on_config(config: MkDocsConfig) -> None:
    """The menu is the README's table, which has a row of pages for each group."""
    config.nav = [{"Overview": "index.md"}]
    for group, cell in re.findall(r"^\| \*\*(\w+)\*\* \|(.+)", README.read_text("utf-8"), re.M):
        pages = re.findall(r"\[([^]]+)\]\(docs/(\S+?\.md)\)", cell)
        config.nav.append({group: [{title: page} for title, page in pages]})


def on_files(files: Files, config: MkDocsConfig) -> None:
    files.append(File.generated(config, "index.md", abs_src_path=str(README)))


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    folder = Path(page.file.abs_src_path).parent

    def within_site(link: re.Match[str]) -> str:
        target = (folder / link[0]).resolve()
        if target == README:
            uri = "index.md"
        elif target.is_relative_to(config.docs_dir):
            uri = target.relative_to(config.docs_dir).as_posix()
        elif target.is_file():
            # A file elsewhere in the repository is copied in, as text that a browser will show.
            uri = f"source/{target.relative_to(ROOT).as_posix().removesuffix('.txt')}.txt"
            if uri not in files.src_uris:
                files.append(File.generated(config, uri, abs_src_path=str(target)))
        else:
            return link[0]
        return posixpath.relpath(uri, posixpath.dirname(page.file.src_uri) or ".")

    return LOCAL_LINK.sub(within_site, markdown)


def on_page_content(html: str, **_: object) -> str:
    # In a table, GitHub needs `a\|b` even in code, where Python-Markdown shows the backslash.
    html = re.sub(r"<td>.*?</td>", lambda cell: cell[0].replace("\\|", "|"), html)
    return html.replace('<img src="docs/', '<img src="')
