"""Many files as one text, in which names are found without parsing anything."""

import math
import re
from bisect import bisect_right
from collections import defaultdict
from itertools import islice

from ctxrepair.fix.members.member import Lines

MOST_HITS = 120  # of one name
MOST_PASSAGES = 200
WIDE_PASSAGES = 25  # the best ones come with the lines around them
LINES_BEFORE = 2
LINES_AFTER = 3
LONGEST_LINE = 200  # bytes; a longer one is read as blank
SHORTEST_HALF = 3  # bytes of a name
LINE_START = 40  # bytes, in which a comment or an import shows itself

# What stands on its line before a name that is being declared.
_DECLARES_TYPE = re.compile(rb"\b(class|interface|enum|struct|record|trait|type|object) +$")
_DECLARES_METHOD = re.compile(
    rb"""[\w\s()]* \b(def|func?|fn|function)\ $
    | \s* (public|protected|internal|static)\b [^=(]* \ $
    | func\ \( [^()]* \)\ $  # after Go's receiver
    | export\ const\ $""",
    re.VERBOSE,
)
_STARTS_C_FUNCTION = re.compile(rb"(\w[\w:<>,*& ]*[ *&:])?$")  # at the left margin
_CALLED_NAME = re.compile(rb"\w+ ?\(")
_NON_WORD = re.compile(rb"\W")
_NOT_CODE = (b"*", b"/", b"#", b"import ")


class ProjectText:
    """A position is a byte of the whole text."""

    def __init__(self, files: dict[str, bytes]) -> None:
        self._text = b"\n".join([b"", *files.values(), b""])
        self._paths = list(files)
        self._file_starts = [1]
        for content in files.values():
            self._file_starts.append(self._file_starts[-1] + len(content) + 1)

    def path_at(self, position: int) -> str:
        return self._paths[bisect_right(self._file_starts, position) - 1]

    def find(self, name: str) -> list[int]:
        """The first positions of a name, as a whole word."""
        word = re.escape(name.encode(errors="replace"))
        # With the word first, the search can skip ahead as a plain one does.
        matches = re.finditer(rb"%b\b(?<!\w%b)" % (word, word), self._text)
        return [match.start() for match in islice(matches, MOST_HITS)]

    def declaring(self, positions: list[int]) -> list[int]:
        """Those positions of a name at which it seems to be declared as a method or a type."""
        declaring = []
        for position in positions:
            lead = self._text[self._line_start(position) : position][:LONGEST_LINE]
            is_c_function = _STARTS_C_FUNCTION.match(lead) and _CALLED_NAME.match(self._text, position)
            if is_c_function or _DECLARES_METHOD.match(lead) or _DECLARES_TYPE.search(lead):
                declaring.append(position)
        return declaring

    def spelt_like(self, name: str) -> list[str]:
        """Some names that start or end as this one does. A slip seldom spoils both halves."""
        spelt = name.encode(errors="replace")
        half = max(len(spelt) // 2, SHORTEST_HALF)
        names: dict[bytes, None] = {}
        for piece in (spelt[:half], spelt[-half:]):
            for match in islice(re.finditer(re.escape(piece) + rb"\w*", self._text), MOST_HITS):
                lead = self._text[max(match.start() - LINE_START, 0) : match.start()]
                names[_NON_WORD.split(lead)[-1] + match[0]] = None
        return [name.decode(errors="replace") for name in names if not name[:1].isdigit()]

    def best_passages(self, hits_by_name: list[list[int]]) -> list[Lines]:
        """The lines that hold the most, and the rarest, of some names."""
        weights: dict[int, float] = defaultdict(float)  # by the start of a line
        for positions in hits_by_name:
            for line_start in dict.fromkeys(map(self._line_start, positions)):
                weights[line_start] += _rarity(len(positions))
        best_first = sorted(weights, key=weights.__getitem__, reverse=True)

        passages = []
        for rank, line_start in enumerate(islice(filter(self._is_code, best_first), MOST_PASSAGES)):
            if rank < WIDE_PASSAGES:
                passages.append(self.lines_at(line_start, LINES_BEFORE, LINES_AFTER))
            else:
                passages.append(self.lines_at(line_start, before=0, after=0))
        return passages

    def lines_at(self, position: int, before: int, after: int) -> Lines:
        """The line that holds a position, with so many before and after it."""
        previous_end = position
        for _ in range(before + 1):
            previous_end = max(self._text.rfind(b"\n", 0, previous_end), 0)

        lines = []
        start = previous_end + 1
        for _ in range(before + 1 + after):
            end = self._text.find(b"\n", start)
            if end < 0:
                break
            if end - start <= LONGEST_LINE:
                lines.append(self._text[start:end].decode(errors="replace").rstrip())
            else:
                lines.append("")
            start = end + 1
        return tuple(lines)

    def _line_start(self, position: int) -> int:
        return self._text.rfind(b"\n", 0, position) + 1

    def _is_code(self, line_start: int) -> bool:
        return not self._text[line_start : line_start + LINE_START].lstrip().startswith(_NOT_CODE)


def _rarity(hits: int) -> float:
    """Even a name that fills `MOST_HITS` weighs something."""
    return math.log(4 * MOST_HITS / hits)
