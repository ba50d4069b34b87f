"""Finding the known names that are spelt most like a given one."""

from heapq import nlargest

from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.context.corpus import LEAST_LIKENESS
from ctxrepair.fix.members.edits.context.likeness import spelling_likeness
from ctxrepair.syntax.words import words

RESPELLINGS = 11  # one of them is usually the name itself
NAMES_PER_KEY = 60  # the nearest ones
AFFIX = 3  # letters


class SpellingIndex:
    """The names of the file and the project, by their words, their starts and their ends."""

    def __init__(self, context: BugContext) -> None:
        elsewhere = [*context.project.spellings, *filter(context.site.is_name, context.corpus.vocabulary)]
        self._names_by_key: dict[str, list[str]] = {}
        for name in dict.fromkeys([*context.names.near_names, *context.names.declarations, *elsewhere]):
            for key in _keys(name):
                self._names_by_key.setdefault(key, []).append(name)

    def nearest(self, name: str) -> list[tuple[str, float]]:
        """Names with their likeness, which is positive, the most alike first."""
        others = set()
        for key in _keys(name):
            others.update(self._names_by_key.get(key, [])[:NAMES_PER_KEY])
        scored = [(spelling_likeness(name, other), other) for other in others]
        return [(other, likeness + LEAST_LIKENESS) for likeness, other in nlargest(RESPELLINGS, scored)]


def _keys(name: str) -> tuple[str, ...]:
    """A misspelt name still shares a word, its start or its end with the right one."""
    bare = name.strip("_").lower()
    return (*words(name), f"{bare[:AFFIX]}-", f"-{bare[-AFFIX:]}")
