"""Every edit worth considering for a bug."""

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.generators import (
    arguments,
    borrowing,
    conditions,
    expressions,
    history,
    lines,
    names,
    operators,
    statements,
    twins,
)
from ctxrepair.fix.members.edits.generators.pool import Pool
from ctxrepair.fix.members.edits.generators.rules import Rulebook

# These change the bug's own lines. Of two candidates with equal scores, the one offered first wins.
GENERATORS = (
    operators.change_operators,
    expressions.delete_pieces,
    expressions.mend_brackets,
    expressions.swap_pieces,
    expressions.add_operands,
    conditions.change_conditions,
    names.replace_names,
    names.replace_expressions,
    names.qualify_names,
    arguments.add_arguments,
    borrowing.borrow_from_lines,
    borrowing.fill_gaps,
    history.borrow_from_history,
    twins.rewrite_as_twins,
    lines.rearrange_lines,
)
# These do so with what other projects taught.
LEARNED_GENERATORS = (expressions.wrap_values, conditions.add_learned_tests, lines.put_in_learned_blocks)


def gather_candidates(context: BugContext, rules: Rulebook) -> Pool:
    site = context.site
    pool = Pool(site.tokens)
    if site.tokens and not site.bug.insert:
        for generate in GENERATORS:
            generate(context, pool)
        for generate_from_rules in LEARNED_GENERATORS:
            generate_from_rules(context, pool, rules)
        rules.rewrite(context, pool)
    statements.add_statements(context, pool, rules)
    return pool
