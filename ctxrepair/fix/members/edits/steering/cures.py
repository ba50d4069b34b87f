"""Which module answers which symptom."""

from collections.abc import Callable, Iterator

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.steering import conversions, dictated, lookups, results
from ctxrepair.fix.members.edits.steering.code import Code, Cure
from ctxrepair.fix.members.edits.steering.names import name_cures
from ctxrepair.fix.members.edits.steering.nulls import null_cures
from ctxrepair.fix.symptoms.reading import UNKNOWN_KINDS
from ctxrepair.fix.symptoms.symptom import Kind, Symptom

_CURES: dict[Kind, Callable[[Code, Symptom], Iterator[Cure]]] = {
    Kind.NULL: null_cures,
    Kind.WRONG_TYPE: conversions.type_cures,
    Kind.MISSING_AWAIT: conversions.await_cures,
    Kind.MISSING_CALL: conversions.call_cures,
    Kind.NOT_CALLABLE: conversions.uncalled_cures,
    Kind.IMMUTABLE: conversions.mutability_cures,
    Kind.MISSING_KEY: lookups.key_cures,
    Kind.BAD_INDEX: lookups.index_cures,
    Kind.EMPTY: lookups.empty_cures,
    Kind.ZERO_DIVISION: lookups.division_cures,
    Kind.MISMATCH: results.literal_cures,
    Kind.OFF_BY_ONE: results.off_by_one_cures,
    Kind.LOST_FRACTION: results.fraction_cures,
    Kind.NO_RESULT: results.return_cures,
    Kind.WANTED_CODE: dictated.wanted_cures,
    Kind.SWAPPED: dictated.swap_cures,
}


def cures_for(context: BugContext, symptom: Symptom) -> Iterator[Cure]:
    code = Code(context.site)
    if context.site.bug.insert or len(code.tokens) < 2:
        return iter(())
    if symptom.kind in UNKNOWN_KINDS:
        return name_cures(context, code, symptom)
    return _CURES.get(symptom.kind, results.result_cures)(code, symptom)
