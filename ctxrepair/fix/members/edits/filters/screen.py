"""All the checks, applied to one candidate at a time."""

from collections.abc import Callable
from functools import partial

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.filters import logic, types
from ctxrepair.fix.members.edits.filters.scope import ScopeChecks
from ctxrepair.syntax.lexer import Tokens


class Screen:
    def __init__(self, context: BugContext) -> None:
        site = context.site
        scope = ScopeChecks(context)
        checks: list[Callable[[Tokens], int]] = [
            context.names.count_unbound,
            context.calls.count_unfit,
            scope.count_out_of_scope,
            scope.count_lost_declarations,
            scope.count_misplaced_modifiers,
            partial(logic.count_unreachable, site),
            partial(logic.count_dead_stores, site),
            partial(logic.count_overwritten, site),
            partial(logic.count_open_ends, site),
            partial(logic.count_repeated_operands, site),
            partial(logic.count_stray_jumps, site),
            partial(types.count_mistyped, context),
            partial(types.count_primitives_as_objects, context),
            partial(types.count_wrong_returns, context),
        ]
        self._flaws_in_original = {count_flaws: count_flaws(site.tokens) for count_flaws in checks}

    def passes(self, candidate: Tokens) -> bool:
        """What is wrong with the original too is not held against a candidate."""
        return all(count(candidate) <= allowed for count, allowed in self._flaws_in_original.items())
