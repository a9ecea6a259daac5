"""A tree in forms that other people and programs can use. None of them holds a data row."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Format:
    title: str
    #: What follows the work's name in the suggested file name.
    ending: str
    kind: str
    #: Whether it holds a picture, which takes Qt to draw.
    drawn: bool = False


FORMATS = {
    "html": Format("Report as HTML", "-report.html", "Web page", drawn=True),
    "rules": Format("Rules as text", "-rules.txt", "Text"),
    "sql": Format("SQL expression", ".sql", "SQL"),
    "python": Format("Python function", "_tree.py", "Python"),
    "svg": Format("Picture as SVG", "-tree.svg", "SVG", drawn=True),
    "png": Format("Picture as PNG", "-tree.png", "PNG", drawn=True),
    "pdf": Format("Picture as PDF", "-tree.pdf", "PDF", drawn=True),
    "dot": Format("Graphviz DOT", "-tree.dot", "DOT"),
}
