"""The facts behind a suspect's rank that a person can check."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ctxrepair.fix.failures.failure import Frame
from ctxrepair.fix.locate.suspects.evidence import Evidence
from ctxrepair.fix.locate.suspects.features import Candidates
from ctxrepair.fix.locate.suspects.ranking import Suspect
from ctxrepair.fix.locate.suspects.talk import line_with_message, own_words, title_words
from ctxrepair.impact.reasons import Location, Reason, ReasonKind
from ctxrepair.index.bags import terms_of
from ctxrepair.syntax.words import words

MOST_REASONS = 3
MOST_WORDS = 2
RARE_SHARE = 0.02  # of the methods; a word that more of them have is no evidence
# Rare in code, and so they look telling, but any sentence has them.
_FILLERS = frozenset(words("and are but can for from has have its not should that the this was when with"))
SURELY_CALLED = 0.25  # less than this is a name that many methods share


def reasons_for(evidence: Evidence, candidates: Candidates, suspect: Suspect) -> list[Reason]:
    if suspect.method is None:
        assert suspect.frame
        return list(
            _about_lines(evidence, suspect.frame.path, range(suspect.frame.line, suspect.frame.line + 1))
        )
    reasons = list(islice(_about_method(evidence, candidates, suspect.method), MOST_REASONS))
    return reasons or [Reason(ReasonKind.SIMILAR_WORDS)]


def _about_lines(evidence: Evidence, path: str, lines: range) -> Iterator[Reason]:
    for case in evidence.cases:
        in_product = [frame for frame in case.failure.frames if evidence.is_production(frame)]
        if own := [frame for frame in in_product if frame.path == path and frame.line in lines]:
            kind = ReasonKind.FAILS_HERE if own[0] == in_product[0] else ReasonKind.IN_TRACE
            yield Reason(kind, Location(*own[0]))
            break
    if edited := evidence.recent.uncommitted.get(path, set()).intersection(lines):
        yield Reason(ReasonKind.UNCOMMITTED, Location(path, min(edited)))


def _about_method(evidence: Evidence, candidates: Candidates, method: int) -> Iterator[Reason]:
    row = int(np.searchsorted(candidates.methods, method))
    feature = {name: values[row] for name, values in candidates.features.items()}
    place = evidence.index.method(method)
    yield from _about_lines(evidence, place.path, range(place.line, place.end_line + 1))
    if (
        feature["holds_message"]
        and not feature["innermost"]
        and (line := line_with_message(evidence, method))
    ):
        yield Reason(ReasonKind.HOLDS_MESSAGE, Location(place.path, line))

    if feature["called_failing"] >= SURELY_CALLED:
        yield Reason(ReasonKind.CALLED_BY_FAILING_LINE)
    elif max(feature["called_body"], feature["called_helpers"]) >= SURELY_CALLED:
        yield Reason(ReasonKind.CALLED_BY_TEST)
    elif not feature["in_trace"]:
        yield from _reached_through(evidence, candidates, method)

    if feature["is_title"] or feature["starts_title"]:
        yield Reason(ReasonKind.TEST_NAMED_AFTER, names=(place.name,))
    if feature["changed_in_1"] and not feature["uncommitted"]:
        yield Reason(ReasonKind.CHANGED_LATELY, commit=evidence.recent.history.commit_id(0))
    if shared := _rare_shared_words(evidence, method):
        yield Reason(ReasonKind.WORDS_OF_FAILURE, names=shared)
    if feature["in_subject"]:
        owner = evidence.index.label(method).scope.rpartition(".")[2] or place.path.rpartition("/")[2]
        yield Reason(ReasonKind.TEST_NAMED_AFTER, names=(owner,))


def _reached_through(evidence: Evidence, candidates: Candidates, method: int) -> Iterator[Reason]:
    """Of its callers that the test or the trace leads to, the nearest."""
    index = evidence.index
    callers = np.concatenate([index.callers(called) for called in (method, *index.overridden(method))])
    nearness = np.maximum(candidates.features["nearness"], candidates.features["in_trace"])
    nearness = nearness * (np.isin(candidates.methods, callers) & (candidates.methods != method))
    if nearness.max() > 0:
        caller = index.method(int(candidates.methods[nearness.argmax()]))
        yield Reason(ReasonKind.REACHED_THROUGH, Location(caller.path, caller.line), (caller.short,))


def _rare_shared_words(evidence: Evidence, method: int) -> tuple[str, ...]:
    index = evidence.index
    place = index.method(method)
    lines = [evidence.text_at(Frame(place.path, line)) for line in range(place.line, place.end_line + 1)]
    said = {*title_words(evidence), *words(evidence.message)}
    said.update(word for word, share in own_words(evidence).items() if share > 0.5)
    shared = sorted(said.intersection(words("\n".join(lines))).difference(words(place.name), _FILLERS))
    bag = index.bags["words"]
    users = {word: bag.overlap(terms_of("words", [word])).frequency[0] for word in shared}
    rare = [word for word in shared if 0 < users[word] <= RARE_SHARE * len(index)]
    return tuple(sorted(rare, key=users.__getitem__)[:MOST_WORDS])
