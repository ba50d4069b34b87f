"""The features of a line that may need the same edit as another."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from ctxrepair.check.leftovers.leftover import Features
from ctxrepair.check.leftovers.reading.lines import (
    CLEAR_DEFINITION,
    argument_count,
    definition_level,
    indentation,
    is_comment,
    is_compound,
    is_name,
    is_version,
    likeness,
    line_features,
    names_in,
    tokens_of,
)
from ctxrepair.check.leftovers.reading.search import TextSearch
from ctxrepair.check.leftovers.same_edit.rewrites import Action, EditSite, LineRewrite
from ctxrepair.syntax.alignment import common_ends
from ctxrepair.syntax.words import words

NEAR = 12  # lines
CONTEXT = 4  # lines each way that are compared
NO_VALUE = -1


class SimilarRow(NamedTuple):
    path: str
    row: int
    start: int | None  # of the rewrite's old tokens, if the line has them
    coverage: float  # the share of the edited line's names that it has, by their rarity
    same_callee: bool

    @property
    def merit(self) -> float:
        return self.coverage + (self.start is not None) + self.same_callee / 2


def lines_around(lines: Sequence[str], row: int, reach: int) -> Sequence[str]:
    return lines[max(row - reach, 0) : row + reach + 1]


def rewrite_features(rewrite: LineRewrite, found: list[SimilarRow], search: TextSearch) -> Features:
    """Of what was done, and of how much is left."""
    index, diff = search.words, search.diff
    site, key = rewrite.sites[0], rewrite.key
    brought = _brought_names(rewrite)
    old_text, new_text = "".join(rewrite.old), "".join(rewrite.new)
    survivors = [similar.path for similar in found if similar.start is not None]
    done = diff.added_lines[rewrite.new] if rewrite.inserts else len(rewrite.sites)
    return {
        "same_edit": 1,
        "action": rewrite.action,
        "old_tokens": len(rewrite.old),
        "new_tokens": len(rewrite.new),
        "new_comment": rewrite.inserts and all(map(is_comment, filter(None, site.block.added))),
        "old_rarity": sum(map(index.rarity, rewrite.old_names)),
        "name_rarity": index.rarity(key),
        "name_files": index.count(key),
        "name_length": len(key),
        "name_compound": is_compound(key),
        "name_version": is_version(key),
        "name_number": key.isdigit(),
        "name_added": diff.added_names[key],
        "name_removed": diff.removed_names[key],
        "name_left_in_file": len(search.rows_with(site.block.file.path, key)),
        "new_rarity": max(map(index.rarity, brought), default=NO_VALUE),
        "new_files": min(map(index.count, brought), default=NO_VALUE),
        "old_kept": len(set(rewrite.old) & set(rewrite.new)) / len(set(rewrite.old)),
        "spelling_kept": sum(common_ends(old_text, new_text)) / max(len(old_text), len(new_text)),
        "line_rarity": sum(map(index.rarity, names_in(site.old_line))),
        "done": done,
        "done_files": len({site.block.file.path for site in rewrite.sites}),
        "done_share": done / (done + len(survivors)),
        "sites_likeness": likeness(site.old_line, rewrite.sites[-1].old_line),
        "survivors": len(survivors),
        "survivor_files": len(set(survivors)),
        "similar_rows": len(found),
    } | _sweep_features(rewrite, found, search)


def _sweep_features(rewrite: LineRewrite, found: list[SimilarRow], search: TextSearch) -> Features:
    """Whether the change set out to make this edit everywhere, and how nearly it did."""
    diff = search.diff
    holders = [search.words.paths[file] for file in search.words.files_with_all(rewrite.old_names)]
    done_files = {site.block.file.path for site in rewrite.sites}
    lines = [search.lines(similar.path)[similar.row] for similar in found if similar.start is not None]
    return {
        "old_files": len(holders),
        "old_files_done": len(done_files) / max(len(holders), 1),
        "old_files_touched": len(diff.touched.intersection(holders)) / max(len(holders), 1),
        "share_of_change": len({site.block for site in rewrite.sites}) / len(diff.blocks),
        "common_tokens": len(rewrite.common_tokens),
        "survivors_like_sites": sum(rewrite.common_tokens.issubset(tokens_of(line)) for line in lines),
        "survivors_same_line": sum(tokens_of(line) in rewrite.old_lines for line in lines),
        "old_text_added": sum(map(diff.added_names.__getitem__, rewrite.old_names)) / len(rewrite.old_names),
        "old_names_lost": sum(
            diff.removed_names[name] > diff.added_names[name] for name in rewrite.old_names
        ),
    }


def match_features(rewrite: LineRewrite, site: EditSite, similar: SimilarRow, search: TextSearch) -> Features:
    """Of how well one place matches the one that was edited."""
    lines = search.lines(similar.path)
    line = lines[similar.row]
    above = _context_likeness(site, lines, similar.row, -1)
    below = _context_likeness(site, lines, similar.row, 1)
    features: Features = {
        "has_old_text": similar.start is not None,
        "coverage": similar.coverage,
        "line_likeness": likeness(site.old_line, line),
        "likeness_above": above,
        "likeness_below": below,
        "likeness_around": above + below,
        "likeness_across": below if rewrite.action == Action.INSERT_BELOW else above,
        "splices": site.splices,
        "block_removed": len(site.block.old_rows),
        "block_added": len(site.block.rows),
        "name_rows": len(search.rows_with(similar.path, rewrite.key)),
        "same_line_as_site": tokens_of(line) in rewrite.old_lines,
        "common_tokens_lacking": len(rewrite.common_tokens.difference(tokens_of(line))),
        "done_in_file": sum(other.block.file.path == similar.path for other in rewrite.sites),
        "same_indentation": indentation(line) == indentation(site.old_line),
    }
    features |= line_features("cause", site.old_line, rewrite.key) | line_features("spot", line, rewrite.key)
    features |= other_name_features(site.old_line, line, rewrite.old, search)
    features |= _new_text_features(rewrite, site, similar, search)
    if similar.same_callee:
        features |= _call_features(rewrite, line, search)
    if similar.start is not None:
        old, tokens = tokens_of(site.old_line), tokens_of(line)
        size = len(rewrite.old)
        features["tokens_before"] = common_ends(old[: site.start][::-1], tokens[: similar.start][::-1])[0]
        features["tokens_after"] = common_ends(old[site.start + size :], tokens[similar.start + size :])[0]
        features["tokens_matched"] = features["tokens_before"] + size + features["tokens_after"]
    return features


def other_name_features(old_line: str, line: str, sought: Sequence[str], search: TextSearch) -> Features:
    """What else two lines share. The same version beside another library's name is a coincidence."""
    old_names = [name for name in names_in(old_line) if name not in sought]
    shared = [name for name in old_names if name in names_in(line)]
    return {
        "others_shared": sum(map(search.words.rarity, shared)),
        "others_lacking": max(map(search.words.rarity, set(old_names) - set(shared)), default=0),
        "others_foreign": len(set(names_in(line)) - set(names_in(old_line))),
    }


def _brought_names(rewrite: LineRewrite) -> list[str]:
    return [name for name in dict.fromkeys(rewrite.new) if is_name(name) and name not in rewrite.old]


def _context_likeness(site: EditSite, lines: Sequence[str], row: int, step: int) -> float:
    """From 0 to 1, for the lines on one side. The nearest counts the most."""
    old_lines = site.block.file.old_lines
    total = 0.0
    for distance in range(1, CONTEXT + 1):
        old_row, other_row = site.old_row + step * distance, row + step * distance
        if not (0 <= old_row < len(old_lines) and 0 <= other_row < len(lines)):
            break
        if old_lines[old_row].strip() == lines[other_row].strip():
            total += 0.5**distance
        else:
            total += 0.5**distance * likeness(old_lines[old_row], lines[other_row])
    return total


def _new_text_features(
    rewrite: LineRewrite, site: EditSite, similar: SimilarRow, search: TextSearch
) -> Features:
    """Which place the new text suits. An edit that mends a careless copy must not go to the original."""
    brought = _brought_names(rewrite)
    if not brought:
        return {"new_names_near": NO_VALUE, "new_name_rows": NO_VALUE}
    near_spot = lines_around(search.lines(similar.path), similar.row, NEAR)
    near_cause = lines_around(site.block.file.old_lines, site.old_row, NEAR)
    new_words = set(words(" ".join(brought))) - set(words(" ".join(rewrite.old)))
    words_at_spot = _words_at(similar.path, search.lines(similar.path), similar.row)
    words_at_cause = _words_at(site.block.file.path, site.block.file.old_lines, site.old_row)
    return {
        "new_names_near": _share_among(brought, near_spot),
        "new_names_near_cause": _share_among(brought, near_cause),
        "new_name_rows": len(search.rows_with(similar.path, max(brought, key=search.words.rarity))),
        "new_words_only_at_cause": len(new_words & words_at_cause - words_at_spot),
    }


def _words_at(path: str, lines: Sequence[str], row: int) -> set[str]:
    return set(chain(words(path), *map(words, lines_around(lines, row, CONTEXT))))


def _share_among(names: list[str], lines: Sequence[str]) -> float:
    return len(set(names).intersection(chain(*map(names_in, lines)))) / len(names)


def _call_features(rewrite: LineRewrite, line: str, search: TextSearch) -> Features:
    site, callee = rewrite.sites[0], rewrite.callee
    old_count = argument_count(site.old_line, callee)
    return {
        "callee_rarity": search.words.rarity(callee),
        "callee_redefined": definition_level(site.old_line, callee) == CLEAR_DEFINITION,
        "callee_edits": search.diff.removed_names[callee],
        "arguments_changed": argument_count(site.new_line, callee) != old_count,
        "arguments_as_before": argument_count(line, callee) == old_count,
    }
