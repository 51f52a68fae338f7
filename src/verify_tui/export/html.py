"""A memo as one HTML page, which has no script and loads nothing."""

from html import escape

from verify_tui.presentation import printable

from .blocks import HIGHLIGHT, TONES, Banner, Block, Bullets, Cell, Heading, Marked, Memo, Paragraph, Quote, Table

_STYLE = """
body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem; color: #1c2126; background: #fff; overflow-wrap: anywhere;
  font: 1rem/1.5 system-ui, "Segoe UI", sans-serif; print-color-adjust: exact; }
h1, h2, h3, h4 { color: #1f3a5f; line-height: 1.25; margin: 1.4em 0 .4em; break-after: avoid; }
h2 { border-bottom: 1px solid #c9ced4; padding-bottom: .2em; }
p, ul { margin: .45em 0; }
.banner { font-size: 1.15rem; font-weight: 600; padding: .5em .8em; break-after: avoid; }
.source { color: #56606a; font-size: .9rem; margin: .9em 0 .2em; break-after: avoid; }
blockquote { margin: 0 0 .8em; padding: .1em 1em; border-left: 3px solid #9aa5b1; white-space: pre-wrap; }
table { width: 100%; margin: .8em 0; border-collapse: collapse; font-size: .9rem; }
th, td { border: 1px solid #c9ced4; padding: .3em .5em; text-align: left; vertical-align: top; }
th { background: #eef0f2; }
code { font-size: .8rem; }
body:has(.marked) { max-width: 72rem; }
.marked { display: grid; grid-template-columns: 1fr 1fr; gap: 1.5rem; }
.marked > p { white-space: pre-wrap; tab-size: 4; }
.marked span { color: inherit; padding: .1em 0; }
.marked sup { font-weight: 600; white-space: nowrap; line-height: 0; }
aside p { font-size: .82rem; line-height: 1.35; padding: .35em .6em; break-inside: avoid; }
@media (max-width: 40rem) { .marked { display: block; } }
""" + "".join(f".{tone} {{ color: #{ink}; background: #{paper}; }}\n" for tone, (ink, paper) in TONES.items())
_STYLE += f"mark {{ color: inherit; background: #{HIGHLIGHT}; font-weight: 600; }}\n"


def render(memo: Memo) -> bytes:
    lines = [
        "<!DOCTYPE html>",
        '<html lang="en">',
        "<head>",
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
        f"<title>{_text(memo.title)}</title>",
        f"<style>{_STYLE}</style>",
        "</head>",
        "<body>",
        *map(_block, memo.blocks),
        "</body>",
        "</html>\n",
    ]
    return "\n".join(lines).encode()


def _block(block: Block) -> str:
    match block:
        case Heading(level, text):
            return f"<h{level}>{_text(text)}</h{level}>"
        case Paragraph(text, label):
            return f"<p><b>{_text(label)}:</b> {_text(text)}</p>" if label else f"<p>{_text(text)}</p>"
        case Banner(text, tone):
            return f'<p class="banner {tone}">{_text(text)}</p>'
        case Quote(source, before, deciding, after):
            text = _text(before) + (deciding and f"<mark>{_text(deciding)}</mark>") + _text(after)
            return f'<p class="source">{_text(source)}</p>\n<blockquote>{text}</blockquote>'
        case Marked(pieces, is_heading):
            line = "".join(
                f'<span class="{p.tone}">{_text(p.text)} <sup>{p.mark}</sup></span>' if p.tone else _text(p.text)
                for p in pieces
            )
            notes = (
                f'<p class="{p.tone}"><b>{p.mark}</b> {"<br>".join(map(_text, p.comment))}</p>'
                for p in pieces
                if p.comment
            )
            line = f"<b>{line}</b>" if is_heading else line
            return f'<div class="marked"><p>{line}</p><aside>{"".join(notes)}</aside></div>'
        case Bullets(items):
            return "\n".join(["<ul>", *(f"<li>{_text(item)}</li>" for item in items), "</ul>"])
        case Table(columns, rows):
            head = "".join(f'<th style="width: {share}%">{_text(name)}</th>' for name, share in columns.items())
            body = (f"<tr>{''.join(map(_cell, row))}</tr>" for row in rows)
            return "\n".join(["<table>", f"<thead><tr>{head}</tr></thead>", *body, "</table>"])


def _cell(cell: Cell) -> str:
    text = "".join(f"<b>{_text(words)}</b>" if is_bold else _text(words) for words, is_bold in cell.stretches())
    text = f"<code>{text}</code>" if cell.code else text.replace("\n", "<br>")
    return f'<td class="{cell.tone}">{text}</td>' if cell.tone else f"<td>{text}</td>"


def _text(text: str) -> str:
    return escape(printable(text), quote=False)
