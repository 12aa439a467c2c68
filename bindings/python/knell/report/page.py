"""One HTML file, with no script and nothing to fetch. All text is escaped here, and only here."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape

from .style import Plate, to_webp

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { margin: 0 auto; padding: 1.5rem 1rem 3rem; max-width: 72rem; background: #fff;
  color: #1a1a1a; font: 1rem/1.45 system-ui, sans-serif; overflow-wrap: break-word }
h1 { margin: 0; font-size: 1.7rem; line-height: 1.2 }
h2 { margin: 0 0 .4rem; font-size: 1.1rem }
header p, figcaption, dt { color: #555 }
header p { margin: .3rem 0 1rem }
.alarm, .warning { margin: .5rem 0; padding: .6rem .9rem; border-left: .3rem solid }
.alarm { border-color: #b00020; background: #fdecee }
.warning { border-color: #e69f00; background: #fff6e0 }
dl { display: flex; flex-wrap: wrap; gap: .8rem 2.2rem; margin: 1rem 0 2rem; padding: 1rem 0;
  border-block: 1px solid #ddd }
dt, figcaption { font-size: .87rem }
dd { margin: 0; font-size: 1.2rem; font-weight: 600 }
main { display: grid; gap: 2.2rem 3rem;
  grid-template-columns: repeat(auto-fill, minmax(min(26rem, 100%), 1fr)) }
figure { margin: 0; max-width: 40rem }
figcaption { margin-top: .4rem }
img { display: block; width: 100%; height: auto }
aside { columns: 30rem; column-gap: 3rem; margin-top: 2.2rem }
section { padding-bottom: 2.2rem; overflow-x: auto; break-inside: avoid }
table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .6rem; text-align: right; white-space: nowrap }
th { border-bottom: 1px solid #888; white-space: normal }
tr > :first-child { text-align: left; white-space: normal }
tbody tr:nth-child(even) { background: #f4f6f8 }
@media (max-width: 34rem) {
  table { font-size: .72rem }
  th, td { padding: .25rem .2rem; white-space: normal }
  td:first-child { min-width: 5rem; overflow-wrap: anywhere }
}
"""


@dataclass
class Table:
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass
class Report:
    title: str
    subtitle: str
    plates: list[Plate]
    alarms: list[str] = field(default_factory=list)
    """Why the numbers are not fit for use."""
    warnings: list[str] = field(default_factory=list)
    headlines: dict[str, str] = field(default_factory=dict)
    tables: list[Table] = field(default_factory=list)


def _tag(name: str, text: str, attributes: str = "") -> str:
    return f"<{name}{attributes}>{escape(text)}</{name}>"


def _figure(plate: Plate) -> str:
    data = base64.b64encode(to_webp(plate.figure)).decode()
    image = f'<img alt="{escape(plate.title)}" src="data:image/webp;base64,{data}">'
    parts = _tag("h2", plate.title), image, _tag("figcaption", plate.caption)
    return f'<figure id="{escape(plate.name)}">{"".join(parts)}</figure>'


def _table(table: Table) -> str:
    def row(cell: str, texts: Sequence[str]) -> str:
        return f"<tr>{''.join(_tag(cell, text) for text in texts)}</tr>\n"

    head, body = row("th", table.headings), "".join(row("td", texts) for texts in table.rows)
    content = f"<table><thead>{head}</thead><tbody>\n{body}</tbody></table>"
    return f"<section>{_tag('h2', table.title)}{content}</section>"


def to_html(report: Report) -> str:
    headlines = (f"<div>{_tag('dt', k)}{_tag('dd', v)}</div>" for k, v in report.headlines.items())
    lines = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        _tag("title", report.title),
        f"<style>{_STYLE}</style>",
        f"<header>{_tag('h1', report.title)}{_tag('p', report.subtitle)}</header>",
        *(_tag("p", text, ' class="alarm"') for text in report.alarms),
        *(_tag("p", f"Warning: {text}", ' class="warning"') for text in report.warnings),
        f"<dl>{''.join(headlines)}</dl>",
        "<main>",
        *map(_figure, report.plates),
        "</main>\n<aside>",
        *map(_table, report.tables),
        "</aside>\n</html>\n",
    ]
    return "\n".join(lines)
