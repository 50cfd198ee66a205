"""What `grader similar` prints."""

from collections.abc import Iterator
from itertools import zip_longest
from shutil import get_terminal_size

from msgspec import json

from grader.sentences import first_few
from grader.similarity.pairs import Similarity
from grader.similarity.ranking import SimilarPair
from grader.similarity.regions import Region, matches

_NAMES_SHOWN = 10


def pairs_json(found: dict[str, Similarity], top: int) -> str:
    pairs = [
        {
            "assignment": assignment,
            "students": [pair.left.student, pair.right.student],
            "score": round(pair.score, 3),
            "overlap": round(pair.overlap, 3),
            "answers": pair.answers,
            "alike": pair.alike,
        }
        for assignment, similarity in found.items()
        for pair in similarity.pairs[:top]
    ]
    return json.encode({"pairs": pairs}).decode()


def pairs_text(found: dict[str, Similarity], top: int, *, with_code: bool) -> str:
    lines = []
    for assignment, similarity in found.items():
        pairs = similarity.pairs[:top]
        lines.append(f"{assignment}: {similarity.compared} compared")
        lines.append("  score  overlap  pair" if pairs else "  No pair stands out.")
        for pair in pairs:
            lines += _row(pair)
            lines += _side_by_side(pair) if with_code else ()
        lines.append("")
    lines.append("A high score is a reason to read the code (--code), never proof of copying.")
    return "\n".join(lines)


def _row(pair: SimilarPair) -> Iterator[str]:
    yield f"  {pair.score:5.2f}  {pair.overlap:7.0%}  {pair.left.label} and {pair.right.label}"
    if pair.alike:
        names = first_few(pair.alike, _NAMES_SHOWN)
        yield f"{'':20}the same code from {names}"
    yield from (f"{'':20}{answer}" for answer in pair.answers)


def _side_by_side(pair: SimilarPair) -> Iterator[str]:
    width = max(30, get_terminal_size((160, 24)).columns // 2 - 2)
    for match in matches(pair):
        yield ""
        left = _column(pair.left.label, match.left, width)
        right = _column(pair.right.label, match.right, width)
        for one, other in zip_longest(left, right, fillvalue=""):
            yield f"{one:<{width}} | {other}"
    yield ""


def _column(label: str, region: Region, width: int) -> Iterator[str]:
    excerpt = region.excerpt
    yield f"{label}, {excerpt.place}"
    for number, line in enumerate(excerpt.source.expandtabs(4).split("\n"), excerpt.first_line):
        margin = f"{number:>4}{'*' if number in region.marked else ' '} "
        for start in range(0, len(line) or 1, width - 6):
            yield margin + line[start : start + width - 6]
            margin = " " * 6
