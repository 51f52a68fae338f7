"""Markdown, by way of HTML."""

import re

from markdown_it import MarkdownIt

from ..extract import Extract
from ..limits import MAX_LINES, MAX_MARKDOWN_BRACKETS, MAX_MARKDOWN_CHARACTERS, MAX_MARKDOWN_DEPTH, require_at_most
from ..lines import visible
from .html import read_html

_TAGS = "a|b|br|center|del|details|div|em|h[1-6]|hr|i|img|ins|li|ol|p|s|script|span|strong|style|su[bp]|summary|t[dhr]"
# Redactions, blanks and <placeholders> are a contract's words, which Markdown would take for markup.
_LITERAL = re.compile(rf"\[\*+\]|_{{3,}}|<(?!!--|https?:|/?(?i:{_TAGS}|table|tbody|thead|u|ul)[\s/>])")
_FRONT_MATTER = re.compile(r"\A---\r?\n(?:[\w-]+:.*\n|[ -] .*\n){1,60}---\r?\n")


def read_markdown(text: str) -> Extract:
    require_at_most(len(text), MAX_MARKDOWN_CHARACTERS, "characters of Markdown")
    require_at_most(text.count("\n"), MAX_LINES, "lines")
    require_at_most(text.count("["), MAX_MARKDOWN_BRACKETS, "square brackets")
    # An indented clause is not code, and a line like "[1]: …" is not to vanish as a link's target.
    parser = MarkdownIt("js-default", {"html": True, "breaks": True}).disable(["code", "reference"])
    text = _FRONT_MATTER.sub("", visible(text).replace("\xa0", " "))
    text = _LITERAL.sub(lambda match: "".join(f"&#{ord(mark)};" for mark in match[0]), text)
    tokens = parser.parse(text)
    require_at_most(max((token.level for token in tokens), default=0), MAX_MARKDOWN_DEPTH, "levels of nesting")
    # Clauses are cited by the numbers typed, unless every item is typed as "1.".
    for token in tokens:
        if token.type == "list_item_open" and token.info not in ("", "1"):
            token.attrSet("value", token.info)
    return read_html(parser.renderer.render(tokens, parser.options, {}), is_paged=False)
