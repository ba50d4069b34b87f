"""The clues to the same edit elsewhere: each distinct thing that the change did to a line."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from ctxrepair.check.leftovers.reading.diff import Block
from ctxrepair.check.leftovers.reading.lines import is_name, names_in, tokens_of
from ctxrepair.check.leftovers.reading.search import TextSearch
from ctxrepair.feedback import notice
from ctxrepair.syntax.alignment import common_ends
from ctxrepair.syntax.lexer import TokenEdit, Tokens
from ctxrepair.syntax.sequences import DEPTH_CHANGE, differences

# These are choices.
MOST_REWRITES = 50
MOST_LINES = 2000  # old ones that are compared with their new versions
LARGE_BLOCK = 100  # lines; such blocks come last
MOST_SPLICES = 3  # in one line; with more, it was written anew
MOST_REMOVED_LINES = 2  # of one block that are sought elsewhere
REACH = 3  # tokens or lines, in which a name is sought that can anchor an insertion
FILES_SEARCHED = 6  # for each rewrite, besides its own


class Action(IntEnum):
    REPLACE = 0  # some tokens of a line
    DELETE = 1  # a whole line
    INSERT_BELOW = 2  # new lines, below one that stayed
    INSERT_ABOVE = 3


class EditSite(NamedTuple):
    """One place where a rewrite was made."""

    block: Block
    old_row: int
    row: int
    start: int  # of the rewrite's old tokens, among those of the old line
    new_start: int = 0  # likewise in the new line, for a replacement
    splices: int = 1  # how many rewrites the line had

    @property
    def old_line(self) -> str:
        return self.block.file.old_lines[self.old_row]

    @property
    def new_line(self) -> str:
        """Only a replacement has one."""
        return self.block.file.new_lines[self.row]


@dataclass
class LineRewrite:
    action: Action
    old: Tokens  # what is replaced or deleted, or the line beside an insertion
    new: Tokens  # the replacement, or the most telling of the inserted lines
    sites: list[EditSite] = field(default_factory=list)
    key: str = ""  # the rarest name of the old tokens
    paths: list[str] = field(default_factory=list)  # to search, the likeliest first

    @property
    def inserts(self) -> bool:
        return self.action in (Action.INSERT_BELOW, Action.INSERT_ABOVE)

    @cached_property
    def callee(self) -> str:
        """The name before the brackets in which a replacement was made; empty if there are none."""
        if self.action != Action.REPLACE:
            return ""
        site = self.sites[0]
        tokens = tokens_of(site.old_line)
        kept = common_ends(self.old, self.new)[0]
        depth = 0
        for position in range(min(site.start + kept, len(tokens)) - 1, 0, -1):
            depth -= DEPTH_CHANGE.get(tokens[position], 0)
            if depth < 0:
                is_call = tokens[position] == "(" and is_name(tokens[position - 1])
                return tokens[position - 1] if is_call else ""
        return ""

    @cached_property
    def old_names(self) -> list[str]:
        return list(filter(is_name, self.old))

    @cached_property
    def old_lines(self) -> set[Tokens]:
        return {tokens_of(site.old_line) for site in self.sites}

    @cached_property
    def common_tokens(self) -> set[str]:
        """What all the edited lines had. A line that lacks some of it was probably passed over on purpose."""
        return set.intersection(*map(set, self.old_lines))


def find_rewrites(search: TextSearch) -> list[LineRewrite]:
    """The most telling first."""
    distinct: dict[tuple[Action, Tokens, Tokens], LineRewrite] = {}
    lines_left = MOST_LINES
    for block in sorted(search.diff.edit_blocks, key=lambda block: len(block.old_rows) > LARGE_BLOCK):
        lines_left -= len(block.old_rows)
        if lines_left < 0:
            notice(f"only the first {MOST_LINES:,} edited lines were sought elsewhere")
            break
        for found in chain(_replacements(block), _deletions(block, search), _insertions(block, search)):
            if found.old_names:
                rewrite = distinct.setdefault((found.action, found.old, found.new), found)
                if rewrite is not found:
                    rewrite.sites += found.sites

    rewrites = sorted(distinct.values(), key=lambda rewrite: -_promise(rewrite, search))
    if len(rewrites) > MOST_REWRITES:
        notice(f"only the {MOST_REWRITES} most telling of {len(rewrites):,} edits were sought elsewhere")
    for rewrite in rewrites[:MOST_REWRITES]:
        rewrite.key = max(rewrite.old_names, key=search.words.rarity)
        rewrite.paths = _files_to_search(rewrite, search)
    return rewrites[:MOST_REWRITES]


def _promise(rewrite: LineRewrite, search: TextSearch) -> float:
    """A small edit of rare text is the likeliest to be needed elsewhere, the more so if it was repeated."""
    block = rewrite.sites[0].block
    rarity = max(map(search.words.rarity, rewrite.old_names))
    smallness = 1 / (1 + abs(len(block.rows) - len(block.old_rows)) / 5)
    return rarity + smallness + min(len(rewrite.sites), 4) / 2 + (rewrite.action == Action.REPLACE) / 2


def _replacements(block: Block) -> Iterator[LineRewrite]:
    for old_row, row in block.edited_rows.items():
        old, new = tokens_of(block.file.old_lines[old_row]), tokens_of(block.file.new_lines[row])
        splices = _joined(old, differences(old, new))
        if len(splices) > MOST_SPLICES:
            splices = _joined(old, splices, largest_gap=len(old))
        growth = 0
        for start, stop, replacement in splices:
            first, last = _anchored(old, start, stop)
            site = EditSite(block, old_row, row, first, first + growth, len(splices))
            new_tokens = old[first:start] + replacement + old[stop:last]
            yield LineRewrite(Action.REPLACE, old[first:last], new_tokens, [site])
            growth += len(replacement) - (stop - start)


def _joined(old: Tokens, splices: list[TokenEdit], largest_gap: int = 1) -> list[TokenEdit]:
    """A dot or a bracket that happens to stay does not split one edit in two."""
    joined = splices[:1]
    for start, stop, replacement in splices[1:]:
        last_start, last_stop, last_replacement = joined[-1]
        if start - last_stop <= largest_gap:
            joined[-1] = (last_start, stop, last_replacement + old[last_stop:start] + replacement)
        else:
            joined.append((start, stop, replacement))
    return joined


def _anchored(tokens: Tokens, start: int, stop: int) -> tuple[int, int]:
    """A span that can be searched for. One with no name grows by a token each way, and then to a name."""
    if any(map(is_name, tokens[start:stop])):
        return start, stop
    start, stop = max(start - 1, 0), min(stop + 1, len(tokens))
    for extra in range(REACH):
        if any(map(is_name, tokens[max(start - extra, 0) : stop])):
            return max(start - extra, 0), stop
        if any(map(is_name, tokens[start : stop + extra])):
            return start, min(stop + extra, len(tokens))
    return start, stop


def _deletions(block: Block, search: TextSearch) -> Iterator[LineRewrite]:
    lines = block.file.old_lines
    gone = []
    for old_row in block.old_rows:
        only_moved = tokens_of(lines[old_row]) in search.diff.added_lines
        if old_row not in block.edited_rows and not only_moved:
            gone.append(old_row)
    gone.sort(key=lambda old_row: -_weight(lines[old_row], search))
    for old_row in gone[:MOST_REMOVED_LINES]:
        site = EditSite(block, old_row, block.rows.start, 0)
        yield LineRewrite(Action.DELETE, tokens_of(lines[old_row]), (), [site])


def _insertions(block: Block, search: TextSearch) -> Iterator[LineRewrite]:
    if block.old_rows:
        return
    telling = max(block.added, key=lambda line: _weight(line, search))
    if not names_in(telling):
        return
    lines, gap = block.file.old_lines, block.old_rows.start
    above = range(gap - 1, max(gap - 1 - REACH, -1), -1)
    below = range(gap, min(gap + REACH, len(lines)))
    for action, old_rows in ((Action.INSERT_BELOW, above), (Action.INSERT_ABOVE, below)):
        for old_row in old_rows:
            if names_in(lines[old_row]):
                site = EditSite(block, old_row, block.rows.start, 0)
                yield LineRewrite(action, tokens_of(lines[old_row]), tokens_of(telling), [site])
                break


def _weight(line: str, search: TextSearch) -> float:
    return sum(search.words.rarity(name) ** 2 for name in names_in(line))


def _files_to_search(rewrite: LineRewrite, search: TextSearch) -> list[str]:
    """Its own file, and those that share the most with the lines around it, above all the old text."""
    words = search.words
    site = rewrite.sites[0]
    around = site.block.file.old_lines[max(site.old_row - 2, 0) : site.old_row + 3]
    scores = words.shared_rarity(dict.fromkeys(chain.from_iterable(map(names_in, around))))
    scores += 2 * words.shared_rarity(names_in(site.old_line))
    scores[words.files_with_all(rewrite.old_names)] *= 3

    own_path = site.block.file.path
    others = search.likeliest_files(words.per_size(scores), own_path, FILES_SEARCHED + 1)
    return list(dict.fromkeys([own_path, *others]))
