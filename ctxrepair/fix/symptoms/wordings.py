"""Finding the wordings of a table in a text. `messages.txt` explains how they are written."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ctxrepair.fix.symptoms.sections import read_rows, read_settings
from ctxrepair.fix.symptoms.symptom import Kind, Symptom, Use

_MARK = re.compile(r"(\{[^{} ][^{}]*\}|\.\.\.| >> |'| )")
_NOT_WITHIN_WORD = "(?:(?<![a-z])|(?![a-z]))"
_PLAIN_MARKS = {
    "...": r".{0,200}?",
    " >> ": r"(?:.*\n){1,6}?.{0,200}?",
    "'": "['\"`\u2018\u2019]",
    " ": r"[ \t]+",
    "{start}": r"^[ \t]*",
    "{end}": r"[ \t]*$",
    "{number}": r"\d+",
}
_SHAPES = {
    "word": r"(?<![\w$])[\w$]++",
    "path": r"(?<![\w$.])[\w$.:]*[\w$]",
    "solid": r"(?<![^\s'\"`\u2018])\S{1,200}",
    "text": r".{1,300}?",
    "rest": r".++",
    # In prose: quoted, or an operator with its operands, or else one run of marks and letters.
    "code": r"""`[^`\n]+`|"[^"\n]*"|'[^'\n]*'|(?<!\S)(?:\S+ [-+*/%<>=!&|]{1,3} )*[^\s`]*[^\s`,.;:]""",
}


class Finding(NamedTuple):
    start: int
    end: int
    symptom: Symptom


@dataclass(frozen=True)
class Wording:
    kind: Kind
    template: str
    given: dict[str, str]  # the fields that go without saying

    def may_be_in(self, lower_case_text: str) -> bool:
        """Compiling all the patterns would take longer than the rest of the reading."""
        plain_pieces = _MARK.split(self.template.lower())[::2]
        return all(piece in lower_case_text for piece in plain_pieces)

    def symptom(self, match: re.Match[str]) -> Symptom:
        fields = self.given | {field: text.strip() for field, text in match.groupdict().items()}
        return Symptom(
            self.kind,
            name=fields.get("name", ""),
            subject=fields.get("subject", ""),
            expected=fields.get("expected", ""),
            actual=fields.get("actual", ""),
            use=Use(fields.get("use", "")),
            guessed="guessed" in fields,
        )


def find_wordings(table: str, text: str) -> list[Symptom]:
    """In the order of the text. Of two that overlap, the one that comes first in the table counts."""
    lower_case_text = text.lower()
    findings: list[Finding] = []
    for wording in read_wordings(table):
        if not wording.may_be_in(lower_case_text):
            continue
        for match in pattern_of(wording.template).finditer(text):
            start, end = match.span()
            if not any(start < other.end and other.start < end for other in findings):
                findings.append(Finding(start, end, wording.symptom(match)))
    findings.sort(key=lambda finding: finding.start)
    return [finding.symptom for finding in findings if finding.symptom.kind is not Kind.NOTHING]


@cache
def read_wordings(table: str) -> list[Wording]:
    wordings = []
    for row in read_rows(Path(__file__).with_name(table)):
        template, *settings = row.columns
        wordings.append(Wording(Kind(row.heading), template, read_settings(" ".join(settings))))
    return wordings


def pattern_of(template: str) -> re.Pattern[str]:
    pattern = ""
    for position, piece in enumerate(_MARK.split(template)):
        is_mark = position % 2 == 1
        pattern += _pattern_of_mark(piece) if is_mark else re.escape(piece)
    if template[0].isalpha():
        pattern = rf"\b{pattern}"
    if template[-1].isalpha():
        pattern = rf"{pattern}\b"
    return re.compile(pattern, re.IGNORECASE | re.MULTILINE)


def _pattern_of_mark(mark: str) -> str:
    if mark in _PLAIN_MARKS:
        return _PLAIN_MARKS[mark]
    inside = mark[1:-1]
    if "|" in inside:
        choices = "|".join(map(re.escape, inside.split("|")))
        return f"{_NOT_WITHIN_WORD}(?:{choices}){_NOT_WITHIN_WORD}"
    field, _, shape = inside.partition(":")
    return f"(?P<{field}>{_SHAPES[shape or 'text']})"
