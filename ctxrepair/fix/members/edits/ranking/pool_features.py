"""The evidence for each of thousands of candidates, computed for all at once."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from ctxrepair.fix.members.edits.context.corpus import Corpus, spelling_likeness, word_likeness
from ctxrepair.fix.members.edits.model import LanguageStatistics
from ctxrepair.fix.members.edits.ranking.counts import (
    EDIT_KEYS,
    ORDERS,
    Counts,
    edit_keys,
    fingerprints,
    runs,
    shape,
)
from ctxrepair.fix.members.edits.ranking.token_features import FIRST_NAME, FIRST_OPERAND, TokenFeatures, kind
from ctxrepair.syntax.alignment import difference
from ctxrepair.syntax.lexer import BREAK, TokenEdit, Tokens, unindented

Features = dict[str, np.ndarray]

MARGIN = ORDERS - 1  # the tokens on either side of an edit whose runs it changes
NEARBY = 150  # tokens
SMOOTHING = 2.0


class PoolFeatures:
    def __init__(self, clues: Corpus, experience: LanguageStatistics) -> None:
        site = clues.site
        self.site, self.experience, self.facts = site, experience, TokenFeatures(clues)
        self.tokens = unindented(site.tokens)
        lead, tail = (BREAK,) * MARGIN + site.above[-MARGIN:], site.below[:MARGIN] + (BREAK,) * MARGIN
        self.padded = unindented(lead[-MARGIN:] + site.tokens + tail[:MARGIN])
        known = runs(fingerprints(clues.vocabulary)[clues.numbers])
        gap, file_end = len(site.above), len(site.above) + len(site.below)
        removed = unindented(token for each in clues.rewrites for line in each.old for token in line)
        added = unindented(token for each in clues.rewrites for line in each.new for token in line)
        self.corpora = {
            "near": Counts.of(known[:, max(gap - NEARBY, 0) : min(gap + NEARBY, file_end)]),
            "file": Counts.of(known[:, :file_end]),
            "project": Counts.of(known[:, file_end:]),
            "removed": Counts.of(runs(fingerprints(removed))),
            "added": Counts.of(runs(fingerprints(added))),
            "world": experience.code,
        }
        self.sizes = {
            "near": 2 * NEARBY,
            "file": file_end,
            "project": known.shape[1] - file_end,
            "world": 10**6,
        }

    def of(self, candidates: Sequence[Tokens]) -> Features:
        edits = [difference(self.site.tokens, candidate) for candidate in candidates]
        edits = [(start, end, unindented(new)) for start, end, new in edits]
        starts, ends = np.array([edit[:2] for edit in edits]).T
        sizes = np.array([len(new) for _, _, new in edits])
        # Each candidate's new tokens between their margins, end to end, and then the whole original.
        padded = self.padded
        windows = [padded[a : a + MARGIN] + new + padded[b + MARGIN : b + 2 * MARGIN] for a, b, new in edits]
        flat = list(chain(*windows, padded))
        vocabulary = {token: number for number, token in enumerate(dict.fromkeys(chain(padded, flat)))}
        layout = _Layout(starts, ends, sizes, np.array([vocabulary[token] for token in flat]), len(padded))
        return {
            **self._place(layout, list(vocabulary)),
            **self._fluency(layout, list(vocabulary)),
            **self._exchange(layout, list(vocabulary)),
            **self._precedents(edits),
        }

    def _place(self, layout: "_Layout", vocabulary: list[str]) -> Features:
        site, starts, ends = self.site, layout.starts, layout.ends
        kinds = np.array([kind(site.language, token) for token in vocabulary])[layout.numbers]
        line = kinds[layout.original]
        depth = np.cumsum([0, *((token in "([") - (token in ")]") for token in self.tokens)])
        expressions = np.zeros((len(self.tokens) + 1,) * 2)
        for start, end in site.expressions:
            expressions[start, end] = 1
        constants = {
            "tokens": len(self.tokens),
            "lines": self.tokens.count(BREAK),
            "insert": site.bug.insert,
            "broken": site.is_broken,
            "indented": site.language.indented,
            "first_kind": line[MARGIN + 1],
            "first_word": ("return", "if", "raise", "throw", "for", self.padded[MARGIN + 1]).index(
                self.padded[MARGIN + 1]
            ),
            "previous_kind": line[MARGIN - 1],
        }
        return {name: np.full(len(starts), value) for name, value in constants.items()} | {
            "start": starts,
            "after_end": len(self.tokens) - ends,
            "old_size": ends - starts,
            "new_size": layout.sizes,
            "growth": layout.sizes - (ends - starts),
            "depth": depth[starts],
            "whole_expression": expressions[starts, ends],
            "left_kind": line[starts + MARGIN - 1],
            "right_kind": line[ends + MARGIN],
            "old_first_kind": np.where(ends > starts, line[starts + MARGIN], -1),
            "new_first_kind": np.where(layout.sizes > 0, kinds[layout.firsts + MARGIN], -1),
            "new_lines": layout.total((kinds == 0) & layout.is_new) - layout.old_total(line == 0, 0),
        }

    def _fluency(self, layout: "_Layout", vocabulary: list[str]) -> Features:
        """Whether the runs of tokens that an edit makes are more usual than those that it breaks."""
        hashes = runs(fingerprints(vocabulary)[layout.numbers])
        distinct, places = np.unique(hashes, return_inverse=True)
        counts = {name: corpus(distinct)[places] for name, corpus in self.corpora.items()}
        shapes = fingerprints(shape(self.site.language, token) for token in vocabulary)
        counts["shapes"] = self.experience.shapes(runs(shapes[layout.numbers]))
        counts["local"] = counts["file"] + counts["project"]

        floor = np.full(hashes.shape[1], 1e-6, np.float32)
        chances = {"shapes": _chances(counts["shapes"], 10**6, floor)}
        below = floor
        for name in ("world", "project", "file", "near"):  # each backs off to the wider one before it
            chances[name] = _chances(counts[name], self.sizes[name], floor)
            below = chances[f"down_to_{name}"] = 0.5 * below + 0.5 * chances[name]
        del chances["down_to_world"], chances["down_to_project"]

        found = {}
        for name, chance in chances.items():
            logs = np.log(chance)
            new, old = layout.total(logs * layout.is_changed), layout.old_total(logs[layout.original], MARGIN)
            found[f"{name}_gain"] = new - old
            found[f"{name}_worst"] = layout.least(np.where(layout.is_changed, logs, 0))
            if name in ("shapes", "down_to_near"):
                found[f"{name}_mean"] = new / (layout.sizes + MARGIN)
                found[f"{name}_old_mean"] = old / (layout.ends - layout.starts + MARGIN)
        for name in ("near", "file", "local", "world", "shapes", "removed", "added"):
            for order in (1, 2, 3) if name in ("file", "local") else (2,):
                touched = layout.is_changed & (layout.past_new < order)
                least = layout.least(np.where(touched, counts[name][order], np.inf))
                unseen = counts[name][order] == 0
                found[f"{name}_{order}_least"] = least
                found[f"{name}_{order}_old_unseen"] = layout.old_total(unseen[layout.original], order)
                found[f"{name}_{order}_mended"] = found[f"{name}_{order}_old_unseen"] - layout.total(
                    unseen & touched
                )
        # How often the replaced tokens occur at all, against which to weigh how often they are edited.
        size = layout.ends - layout.starts
        world = counts["world"][:, layout.original]
        for name, order, last in (("o", size - 1, -1), ("lo", size, -1), ("or", size, 0)):
            seen = world[np.clip(order, 0, MARGIN), layout.ends + MARGIN + last]
            found[f"occurs_{name}"] = np.where((order >= 0) & (order < ORDERS), seen, -1)
        return found

    def _exchange(self, layout: "_Layout", vocabulary: list[str]) -> Features:
        """The tokens that an edit brings in and takes out, and above all the most telling one of each."""
        facts = self.facts.of([*vocabulary, "\0"])
        nothing, numbers, line = len(vocabulary), layout.numbers, layout.numbers[layout.original]
        for values in facts.values():
            values[nothing] = -1
        positions = np.arange(len(line)) - MARGIN
        in_span = (positions >= layout.starts[:, None]) & (positions < layout.ends[:, None])
        in_old, in_new = np.zeros((2, len(layout.starts) + 1, nothing), bool)
        rows, columns = np.nonzero(in_span)
        in_old[rows, line[columns]] = True
        in_new[layout.owners[layout.is_new], numbers[layout.is_new]] = True
        is_added, is_removed = layout.is_new & ~in_old[layout.owners, numbers], in_span & ~in_new[:-1, line]

        # Names say more than punctuation, and rare names more than common ones.
        order = np.lexsort((-facts["in_file"], facts["kind"] >= FIRST_OPERAND, facts["kind"] >= FIRST_NAME))
        order = np.concatenate([[nothing], order[order != nothing]])
        weight = np.argsort(order)
        added = order[-layout.least(-weight[numbers] * is_added)]
        removed = order[(weight[line] * is_removed).max(axis=1)]
        is_name = facts["kind"] >= FIRST_NAME
        likeness = {
            (old, new): (
                spelling_likeness(a, b),
                word_likeness(a, b),
                (a in b) - (b in a),
                self._same_type(a, b),
            )
            for old, new in set(zip(removed.tolist(), added.tolist(), strict=True))
            if is_name[old] and is_name[new]
            for a, b in [(vocabulary[old], vocabulary[new])]
        }
        pairs = zip(removed.tolist(), added.tolist(), strict=True)
        alike = np.array([likeness.get(pair, (-1, -1, -2, -2)) for pair in pairs]).T
        return {
            **{f"added_{name}": values[added] for name, values in facts.items()},
            **{f"removed_{name}": values[removed] for name, values in facts.items()},
            **dict(zip(("like_spelling", "like_words", "contains", "same_type"), alike, strict=True)),
            "tokens_added": layout.total(is_added),
            "names_added": layout.total(is_added & is_name[numbers]),
            "names_new_to_line": layout.total(is_added & is_name[numbers] & (facts["in_line"][numbers] == 0)),
            "tokens_removed": is_removed.sum(axis=1),
            "names_removed": (is_removed & is_name[line]).sum(axis=1),
            "fresh_removed": (is_removed & (facts["in_former_line"][line] == 0)).sum(axis=1),
        }

    def _same_type(self, first: str, second: str) -> int:
        types = self.site.type_of(first), self.site.type_of(second)
        return (1 if types[0] == types[1] else -1) if all(types) else 0

    def _precedents(self, edits: list[TokenEdit]) -> Features:
        """How often other projects made the same edit."""
        keys = edit_keys(self.site.language, [(self.tokens, edits)])
        seen = dict(zip(EDIT_KEYS, self.experience.edits(keys), strict=True))
        shares = (
            ("on", "o"),
            ("lon", "lo"),
            ("onr", "or"),
            ("LONR", "LOR"),
            ("KLONRS", "KLORS"),
            ("LOnR", "LOR"),
        )
        return {f"seen_{name}": counts for name, counts in seen.items()} | {
            f"share_{part}": seen[part] / (seen[whole] + 3) for part, whole in shares
        }


class _Layout:
    """Where each candidate lies in one long array of windows, which ends with the padded original."""

    def __init__(
        self, starts: np.ndarray, ends: np.ndarray, sizes: np.ndarray, numbers: np.ndarray, original_size: int
    ) -> None:
        self.starts, self.ends, self.sizes, self.numbers = starts, ends, sizes, numbers
        lengths = np.append(sizes + 2 * MARGIN, original_size)
        self._bounds = np.cumsum(lengths) - lengths
        self.firsts, self.original = self._bounds[:-1], slice(self._bounds[-1], None)
        self.owners = np.repeat(np.arange(len(lengths)), lengths)
        offsets = np.arange(len(numbers)) - self._bounds[self.owners] - MARGIN
        self.past_new = offsets - np.append(sizes, 0)[self.owners]
        self.is_changed = offsets >= 0  # the new tokens, and those whose runs reach back into them
        self.is_new = self.is_changed & (self.past_new < 0)

    def total(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self._bounds, dtype=np.float32)[:-1]

    def least(self, values: np.ndarray) -> np.ndarray:
        return np.minimum.reduceat(values, self._bounds)[:-1]

    def old_total(self, values: np.ndarray, beyond: int) -> np.ndarray:
        """The sum, over the padded original, of each candidate's replaced tokens and some after them."""
        running = np.append(0, np.cumsum(values))
        return np.asarray(running[self.ends + MARGIN + beyond] - running[self.starts + MARGIN])


def _chances(counts: np.ndarray, size: int, floor: np.ndarray) -> np.ndarray:
    """Each token's probability after those before it; a run weighs more the better it is known."""
    chance = floor + counts[0] / (size + 50)
    for order in range(1, ORDERS):
        chance = (counts[order] + SMOOTHING * chance) / (
            np.maximum(np.roll(counts[order - 1], 1), counts[order]) + SMOOTHING
        )
    return np.asarray(chance)
