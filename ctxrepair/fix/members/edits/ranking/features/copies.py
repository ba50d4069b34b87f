"""Copies: whether a candidate's new line, or one much like it, stands elsewhere in the file or the project.

Code repeats itself, so a fixed line often has its like, and a faulty one less often. `had_*` is the same
measure of the original.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.ranking.features.batch import FeatureColumns
from ctxrepair.syntax.lexer import Tokens
from ctxrepair.syntax.sequences import differences, lines_of

NO_COPY = 10**4  # as a distance in lines


class _LineCopies(NamedTuple):
    in_file: int
    distance: float  # of the nearest in the file
    elsewhere: int
    file_likeness: float  # of the likest line
    project_likeness: float


def copy_features(context: BugContext, candidates: Sequence[Tokens]) -> FeatureColumns:
    original = context.site.tokens
    positions: dict[Tokens, list[int]] = {}  # of each line's code in the corpus
    for position, line in enumerate(context.corpus.lines):
        positions.setdefault(line[1:], []).append(position)

    before = _find_copies(context, positions, original[1:])
    original_lines = lines_of(original)
    rows = []
    for candidate in candidates:
        after = _find_copies(context, positions, _new_line(original_lines, candidate))
        rows.append(
            {
                "had_copies": before.in_file,
                "had_copy_distance": before.distance,
                "had_copies_elsewhere": before.elsewhere,
                "had_likeness_gain": before.file_likeness,
                "had_project_likeness_gain": before.project_likeness,
                "places": len(differences(original, candidate)),  # at which the candidate differs
                "copies": after.in_file,
                "copy_distance": after.distance,
                "copies_elsewhere": after.elsewhere,
                "likeness_gain": after.file_likeness - before.file_likeness,
                "project_likeness_gain": after.project_likeness - before.project_likeness,
            }
        )
    features = {}
    for name in rows[0]:
        features[name] = np.array([row[name] for row in rows], float)
    return features


def _new_line(original_lines: list[Tokens], candidate: Tokens) -> Tokens:
    """The code of the first line that the original lacks, or else of the whole candidate."""
    for line in lines_of(candidate):
        if line not in original_lines:
            return line[1:]
    return candidate[1:]


def _find_copies(context: BugContext, positions: dict[Tokens, list[int]], code: Tokens) -> _LineCopies:
    corpus = context.corpus
    copies = positions.get(code, [])
    distances = [corpus.distance(position) for position in copies if position < corpus.file_end]
    likeness = corpus.likeness(code)
    return _LineCopies(
        in_file=len(distances),
        distance=min(distances, default=NO_COPY),
        elsewhere=len(copies) - len(distances),
        file_likeness=likeness[: corpus.file_end].max(initial=0),
        project_likeness=likeness[corpus.file_end :].max(initial=0),
    )
