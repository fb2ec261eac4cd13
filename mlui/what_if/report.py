"""A report as one HTML page that needs no network and prints on one sheet.

A `Report` holds finished sentences and chart specs, so that `html` can run on the click, outside a page's run.
"""

import datetime
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, TypeAlias

import pandas as pd

CODE_SPAN = re.compile(r"(`+) (.*?) ?\1")  # as `text.literal` writes the user's words
BOLD = re.compile(r"\*\*(.+?)\*\*")
CHART_WIDTH, WIDE = 340, 560
CHART_LENGTH = 5.0  # the characters that a pixel of a chart's height displaces
USUAL_LENGTH = 3200  # characters that a sheet holds at full size
SMALLEST_FIT = 0.65  # a longer report takes a second sheet
ROW_LENGTH = 150  # what a table's row takes beyond its text
PARAGRAPH_LENGTH = 110  # and a paragraph: its margins, and the rest of its last line
STYLE = """
@page { size: A4; margin: 13mm; }
body { font: 10pt/1.4 system-ui, sans-serif; color: #1b1f24; background: #fff; max-width: 184mm; margin: 2em auto;
  padding: 0 1em; overflow-wrap: anywhere; }
h1 { font-size: 1.7em; margin: 0; }
h2 { font-size: 1.15em; margin: 1em 0 0.3em; }
p { margin: 0.4em 0; }
code { font: inherit; font-style: italic; }
footer { color: #555; font-size: 0.85em; border-top: 1px solid #ccc; margin-top: 1.2em; padding-top: 0.4em; }
.lead { font-size: 1.15em; background: #e8f2fa; border-left: 4px solid #0072b2; padding: 0.6em 0.8em; }
.charts { display: flex; gap: 1em; margin: 0.6em 0; }
figure { flex: 1; margin: 0; }
svg { width: 100%; height: auto; }
table { border-collapse: collapse; width: 100%; font-size: 0.92em; overflow-wrap: break-word; }
th, td { border-bottom: 1px solid #ddd; padding: 0.2em 0.5em; text-align: left; }
@media print { body { margin: 0; padding: 0; max-width: none; zoom: var(--fit); print-color-adjust: exact; } }
"""


class Lead(str):
    """The paragraph that stands out."""


@dataclass(frozen=True)
class Charts:
    specs: list[dict[str, Any]]
    width: int = CHART_WIDTH


Block: TypeAlias = str | Charts | pd.DataFrame  # a string is a paragraph in the app's Markdown


@dataclass(frozen=True, eq=False)
class Report:
    language: str
    title: str
    footer: str
    sections: Mapping[str, Sequence[Block]]  # by heading; an empty one is left out


def inline(sentence: str) -> str:
    """The app's Markdown as HTML: bold, and code spans whose text stays text."""
    spans = CODE_SPAN.sub(lambda found: f"<code>{found[2].replace('*', '&#42;')}</code>", escape(sentence))
    return BOLD.sub(r"<strong>\1</strong>", spans)


def figure(spec: dict[str, Any], width: int) -> str:
    import vl_convert  # here, because it is large and most visitors never ask for a report

    sized = spec | {"width": width, "autosize": {"type": "fit", "contains": "padding"}}
    sized["title"] = {"text": spec["title"], "anchor": "start", "frame": "bounds"}
    svg = vl_convert.vegalite_to_svg(sized, allowed_base_urls=[])
    return f'<figure style="max-width: {width}px" role="img" aria-label="{escape(spec["description"])}">{svg}</figure>'


def block(content: Block) -> str:
    if isinstance(content, Charts):
        figures = "".join(figure(spec, content.width) for spec in content.specs)
        return f'<div class="charts">{figures}</div>'
    if isinstance(content, pd.DataFrame):
        with pd.option_context("display.max_colwidth", None):
            return content.to_html(index=False, border=0, escape=True, justify="left")
    return f'<p class="lead">{inline(content)}</p>' if isinstance(content, Lead) else f"<p>{inline(content)}</p>"


def length(content: Block) -> int:
    if isinstance(content, pd.DataFrame):  # the longest cell decides a row's height
        return int((1.6 * content.map(len).max(axis=1) + ROW_LENGTH).sum())
    if isinstance(content, Charts):
        return int(CHART_LENGTH * max(spec["height"] for spec in content.specs))
    return PARAGRAPH_LENGTH + len(content) * (2 if isinstance(content, Lead) else 1)


def html(report: Report) -> str:
    sections = {heading: blocks for heading, blocks in report.sections.items() if blocks}
    body = [
        (f"<h2>{inline(heading)}</h2>" if heading else "") + "\n".join(map(block, blocks))
        for heading, blocks in sections.items()
    ]
    # Text takes room in proportion to the square of its size, so a long report shrinks by a square root.
    fit = min(1, (USUAL_LENGTH / sum(length(each) for blocks in sections.values() for each in blocks)) ** 0.5)
    fit = max(fit, SMALLEST_FIT)
    return f"""<!doctype html>
<html lang="{report.language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{escape(report.title)}</title>
<style>:root {{ --fit: {fit:.2f}; }}{STYLE}</style>
<h1>{escape(report.title)}</h1>
{"".join(body)}
<footer>{inline(report.footer)} ML Explorer, {datetime.date.today()}.</footer>
</html>
"""
