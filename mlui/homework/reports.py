"""What a lecturer takes away: the gradebook, and a page of worked solutions for each hand-in."""

import datetime
import io
import zipfile
from collections import Counter
from html import escape
from typing import Any

import pandas as pd

from mlcore.homework.collecting import Source
from mlcore.homework.marking import Gradebook, Paper, Result
from mlui.homework.words import question, solution, table, title, words

STYLE = (
    "body{font:16px/1.5 system-ui,sans-serif;max-width:46rem;margin:2rem auto;padding:0 1rem}"
    "table{border-collapse:collapse}td,th{border:1px solid #bbb;padding:0 .6rem;text-align:right}"
    "section{break-inside:avoid}"
)


def place(source: Source, language: str) -> str:
    return source.file if source.row is None else f"{source.file}, {words('book.row', language, row=str(source.row))}"


def changed(paper: Paper) -> str:
    return f"{datetime.datetime.fromtimestamp(paper.hand_in.time, datetime.UTC):%Y-%m-%d %H:%M}"


def grades(book: Gradebook, language: str) -> pd.DataFrame:
    """A row for each student, with one point for each right answer and an empty cell for each blank."""
    duplicates = book.duplicates
    rows = []
    for paper in book.counted:
        rivals = duplicates.get(paper.student)
        note = (
            words("book.latest" if paper is rivals[-1] else "book.earlier", language, count=len(rivals))
            if rivals
            else ""
        )
        front = {
            "number": paper.hand_in.number,
            "name": paper.hand_in.name,
            "score": paper.score,
            "percent": round(100 * paper.score / len(paper.results), 1),
            "note": str(note),
        }
        back = {"time": changed(paper), "source": place(paper.source, language)}
        points = [{"right": 1, "wrong": 0}.get(result.outcome) for result in paper.results]
        rows.append(headed(front, language) | dict(zip(names(book, language), points, strict=True)))
        rows[-1] |= headed(back, language)
    return pd.DataFrame(rows).astype(dict.fromkeys(names(book, language), "Int64"))


def headed(cells: dict[str, Any], language: str) -> dict[str, Any]:
    return {str(words(f"book.{key}", language)): value for key, value in cells.items()}


def names(book: Gradebook, language: str) -> list[str]:
    return [f"{position}. {title(each, language)}" for position, each in enumerate(book.assignment.exercises, 1)]


def verdict(result: Result, language: str) -> str:
    values = {"typed": result.typed or 0, "answer": result.case.answer}
    sentence = words(f"verdict.{result.outcome}", language, **values)
    tolerance = result.exercise.tolerance(result.case.answer)
    return f"{sentence} {words('verdict.tolerance', language, tolerance=tolerance)}" if tolerance else sentence


def solutions_page(paper: Paper, language: str) -> str:
    """One HTML file that needs nothing else."""
    heading = escape(f"{paper.hand_in.name} ({paper.hand_in.number})")
    score = words("solutions.score", language, score=paper.score, total=len(paper.results))
    parts = [f"<!doctype html><html lang={language}><meta charset=utf-8><title>{heading}</title>"]
    parts.append(f"<meta name=viewport content='width=device-width'><style>{STYLE}</style>")
    parts.append(f"<h1>{heading}</h1><p>{score}</p>")
    for position, result in enumerate(paper.results, 1):
        exercise, case = result.exercise, result.case
        headings, *rows = table(case, language)
        lines = [row_of(headings, "th"), *(row_of(row, "td") for row in rows)]
        parts += [
            f"<section><h2>{position}. {escape(title(exercise, language))}</h2>",
            f"<p>{escape(question(exercise, case, language))}</p><table>{''.join(lines)}</table>",
            f"<p><b>{escape(verdict(result, language))}</b></p>",
            f"<p>{escape(solution(exercise, case, language))}</p></section>",
        ]
    return "\n".join(parts)


def row_of(cells: list[str], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"


def solutions_zip(book: Gradebook, language: str) -> bytes:
    """A page for each hand-in, named by the letters and digits of its number. One that does not count has a suffix."""
    counted = {paper.hand_in for paper in book.counted}
    file = io.BytesIO()
    seen: Counter[str] = Counter()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for paper in sorted(book.papers, key=lambda paper: paper.hand_in not in counted):
            seen[paper.student] += 1
            repeat = f"-{seen[paper.student]}" if seen[paper.student] > 1 else ""
            archive.writestr(f"{paper.student}{repeat}.html", solutions_page(paper, language))
    return file.getvalue()
