"""Lines that are as an edited line was: the replaced text survives, or an insertion is missing."""

from collections.abc import Iterator

from ctxrepair.check.leftovers.leftover import Cause, Leftover, Spot
from ctxrepair.check.leftovers.reading.lines import is_name, likeness, names_in, tokens_of
from ctxrepair.check.leftovers.reading.search import TextSearch
from ctxrepair.check.leftovers.same_edit.features import (
    NEAR,
    SimilarRow,
    lines_around,
    match_features,
    rewrite_features,
)
from ctxrepair.check.leftovers.same_edit.repeating import repeat_rewrite
from ctxrepair.check.leftovers.same_edit.rewrites import Action, LineRewrite
from ctxrepair.impact.reasons import Reason, ReasonKind
from ctxrepair.syntax.languages import language_of
from ctxrepair.syntax.lexer import Tokens
from ctxrepair.syntax.sequences import positions_of

# These are choices.
MOST_LINES_COMPARED = 200  # for each rewrite
MOST_SITES_COMPARED = 3
LINES_KEPT = 5  # for each rewrite
LEAST_COVERAGE = 0.5  # of a line that lacks the old text itself
LEAST_RARITY_OF_CALLEE = 0.3  # a commoner one, such as `if` or `print`, links nothing
COMMON_NAME_WEIGHT = 0.05  # so that a line of keywords has some


def find_same_edits(rewrite: LineRewrite, search: TextSearch) -> Iterator[Leftover]:
    if _renames_a_variable(rewrite):
        return
    found = sorted(_find_similar_rows(rewrite, search), key=lambda similar: -similar.merit)
    if not found:
        return
    shared = rewrite_features(rewrite, found, search)
    clue = " ".join(rewrite.old)
    for similar in found[:LINES_KEPT]:
        line = search.lines(similar.path)[similar.row]
        site = max(rewrite.sites[:MOST_SITES_COMPARED], key=lambda site: likeness(site.old_line, line))
        features = shared | match_features(rewrite, site, similar, search)
        features["merit_below_best"] = found[0].merit - similar.merit
        features["equals"] = sum(other.merit >= similar.merit for other in found)

        cause = Cause(site.block.file.path, site.row)
        if rewrite.action == Action.DELETE:
            cause = site.block.cause(site.old_row)
        reason = _reason(rewrite, similar, features["line_likeness"])
        leftover = Leftover(Spot(similar.path, similar.row), cause, clue, reason, features)
        if similar.start is not None:
            leftover.edits = repeat_rewrite(rewrite, site, similar.path, similar.row, search)
        yield leftover


def _reason(rewrite: LineRewrite, similar: SimilarRow, line_likeness: float) -> Reason:
    if rewrite.inserts:
        return Reason(ReasonKind.MISSING_ADDITION)
    if similar.start is not None:
        return Reason(ReasonKind.REPLACED_TEXT)
    if similar.coverage < LEAST_COVERAGE:
        return Reason(ReasonKind.SHARED_NAMES, names=(rewrite.callee,))
    return Reason(ReasonKind.LOOK_ALIKE, share=line_likeness)


def _find_similar_rows(rewrite: LineRewrite, search: TextSearch) -> Iterator[SimilarRow]:
    weights = {}
    for name in names_in(rewrite.sites[0].old_line):
        weights[name] = search.words.rarity(name) + COMMON_NAME_WEIGHT
    total = sum(weights.values())
    callee = rewrite.callee
    if callee and search.words.rarity(callee) < LEAST_RARITY_OF_CALLEE:
        callee = ""

    for path, row in _rows_to_compare(rewrite, callee, search):
        line = search.lines(path)[row]
        coverage = sum(weights.get(name, 0) for name in names_in(line)) / total
        start = _start_of(rewrite.old, tokens_of(line))
        same_callee = bool(callee) and _start_of((callee, "("), tokens_of(line)) is not None
        is_similar = start is not None or same_callee or coverage >= LEAST_COVERAGE
        if is_similar and not _is_dealt_with(rewrite, path, row, search):
            yield SimilarRow(path, row, start, coverage, same_callee)


def _rows_to_compare(rewrite: LineRewrite, callee: str, search: TextSearch) -> list[tuple[str, int]]:
    """Those with the rarest name of the old text, one of the two rarest of its line, or its callee."""
    by_rarity = sorted(names_in(rewrite.sites[0].old_line), key=search.words.rarity, reverse=True)
    keys = dict.fromkeys(filter(None, [rewrite.key, *by_rarity[:2], callee]))
    found = []
    for path in rewrite.paths:
        for key in keys:
            found.append((path, search.rows_with(path, key)))

    rows: dict[tuple[str, int], None] = {}
    for path, rows_of_key in sorted(found, key=lambda pair: len(pair[1])):  # a common name says the least
        for row in rows_of_key[: MOST_LINES_COMPARED - len(rows)]:
            rows[path, row] = None
    return list(rows)


def _start_of(piece: Tokens, tokens: Tokens) -> int | None:
    if piece[0] not in tokens:
        return None
    return min(positions_of(piece, tokens), default=None)


def _is_dealt_with(rewrite: LineRewrite, path: str, row: int, search: TextSearch) -> bool:
    """Whether the line has the new text already, or the change wrote it for another purpose."""
    lines = search.lines(path)
    if rewrite.inserts:
        reach = NEAR + min(len(rewrite.sites[0].block.rows), 2 * NEAR)
        if rewrite.new in map(tokens_of, lines_around(lines, row, reach)):
            return True
    elif set(rewrite.old) <= set(rewrite.new) and _start_of(rewrite.new, tokens_of(lines[row])) is not None:
        return True
    return search.diff.is_written(path, row)


def _renames_a_variable(rewrite: LineRewrite) -> bool:
    """Such a rename concerns only its own function, where `names.stale` looks for what is left."""
    if not (len(rewrite.old) == len(rewrite.new) == 1 and is_name(rewrite.new[0])):
        return False
    for site in rewrite.sites:
        tokens = tokens_of(site.old_line)
        before, after = tokens[: site.start], tokens[site.start + 1 : site.start + 3]
        is_assigned = after == (":", "=") or (after[:1] == ("=",) and after != ("=", "="))
        is_local = site.old_line[0].isspace() and len(before) <= 1 and "." not in before
        if is_assigned and is_local and language_of(site.block.file.path) and not site.old_line.endswith(","):
            return True
    return False
