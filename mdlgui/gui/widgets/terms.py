"""Finding the glossary's terms in a sentence, to explain them where they stand."""

import html
import re
from functools import cache
from importlib.resources import files


@cache
def definitions() -> dict[str, str]:
    """The first paragraph of each entry as plain text, by its term in lower case with no hyphens."""
    glossary = files("mdlgui_manual").joinpath("glossary.md").read_text("utf-8")
    found = {}
    for term, paragraph in re.findall(r"^### (.+)\n\n((?:.+\n)+)", glossary, re.MULTILINE):
        text = re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", " ".join(paragraph.split()))
        found[_key(term)] = f"{term}: {re.sub(r' See [A-Z].*', '', text)}"
    return found


def _key(term: str) -> str:
    return term.lower().replace("-", " ")


def _terms_in(text: str) -> re.Pattern[str]:
    """It has only the terms that the text may hold, since a pattern of them all is slow to compile."""
    plain = _key(text)
    longest_first = sorted((term for term in definitions() if term in plain), key=len, reverse=True)
    spellings = ["[- ]".join(map(re.escape, term.split())) for term in longest_first]
    return re.compile(rf"\b({'|'.join(spellings) or '(?!)'})s?\b", re.IGNORECASE)


def terms_of(text: str) -> list[str]:
    """The glossary's terms in this text, as keys of its `definitions`."""
    return list(dict.fromkeys(map(_key, _terms_in(text).findall(text))))


def explained(text: str) -> str:
    """The definitions of the terms in this text, for a tooltip."""
    return "\n\n".join(definitions()[term] for term in terms_of(text))


def address_of(term: str) -> str:
    return f"glossary.md#{term.replace(' ', '-')}"


def with_links(texts: list[str]) -> list[str]:
    """Plain texts as HTML, in which each term links to the glossary the first time that it appears."""
    seen: set[str] = set()

    def link(match: re.Match[str]) -> str:
        term = _key(match[1])
        if term in seen:
            return match[0]
        seen.add(term)
        return f'<a href="{address_of(term)}" style="text-decoration: none">{match[0]}</a>'

    return [_terms_in(text).sub(link, html.escape(text, quote=False)) for text in texts]
