"""One method's edit as a diff of tokens: what it took out, and what it put in."""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ctxrepair.syntax.alignment import common_ends, matching_blocks
from ctxrepair.syntax.compare import Version

SHORTEST_MATCH = 3  # tokens; a stray bracket or dot that happens to match does not split one edit in two
BINDING_TOKENS = ("=", ":", "in")  # a name before one of these is taken for a variable of the method


class Splice(NamedTuple):
    """Old tokens `start:stop` became new tokens `new_start:new_stop`."""

    start: int
    stop: int
    new_start: int
    new_stop: int

    @property
    def removed_count(self) -> int:
        return self.stop - self.start


class TokenDiff:
    def __init__(self, old: Version, new: Version | None) -> None:
        """A removed method has no `new` version."""
        self.old = old
        self.new = new

    @property
    def new_tokens(self) -> list[str]:
        return self.new.tokens if self.new else []

    @cached_property
    def splices(self) -> list[Splice]:
        """In order: the gaps between the runs of tokens that both versions have."""
        old, new = self.old.tokens, self.new_tokens
        prefix, suffix = common_ends(old, new)
        old_end, new_end = len(old) - suffix, len(new) - suffix

        gaps = []
        old_start = new_start = prefix
        for block in matching_blocks(old[prefix:old_end], new[prefix:new_end]):
            if block.size >= SHORTEST_MATCH:
                gaps.append(Splice(old_start, prefix + block.a, new_start, prefix + block.b))
                old_start = prefix + block.a + block.size
                new_start = prefix + block.b + block.size
        gaps.append(Splice(old_start, old_end, new_start, new_end))
        return [gap for gap in gaps if gap.start < gap.stop or gap.new_start < gap.new_stop]

    @cached_property
    def removed(self) -> list[str]:
        tokens = []
        for splice in self.splices:
            tokens += self.old.tokens[splice.start : splice.stop]
        return tokens

    @cached_property
    def added(self) -> list[str]:
        tokens = []
        for splice in self.splices:
            tokens += self.added_by(splice)
        return tokens

    def added_by(self, splice: Splice) -> list[str]:
        return self.new_tokens[splice.new_start : splice.new_stop]

    @cached_property
    def only_renames(self) -> bool:
        """Whether the edit just gives the method's own variables other names."""
        old, new = self.old.tokens, self.new_tokens
        if self.new is None or len(old) != len(new) or old == new:
            return False
        renames = {(before, after) for before, after in zip(old, new, strict=True) if before != after}
        variables = self._old_variables()
        in_both = set(old) & set(new)
        for before, after in renames:
            if before not in variables or before in in_both or after in in_both:
                return False
        return self.old.form.same_as(self.new.form, dict(renames))

    def only_follows(self, gone: set[str], arrived: set[str]) -> bool:
        """Whether the edit just calls other methods by their new names."""
        old, new = self.old.tokens, self.new_tokens
        if self.new is None or len(old) != len(new) or self.old.method.name != self.new.method.name:
            return False
        swaps = {(before, after) for before, after in zip(old, new, strict=True) if before != after}
        return bool(swaps) and all(before in gone and after in arrived for before, after in swaps)

    def _old_variables(self) -> set[str]:
        variables = {parameter.name for parameter in self.old.method.parameters}
        for token, following in pairwise(self.old.tokens):
            if following in BINDING_TOKENS:
                variables.add(token)
        return variables
