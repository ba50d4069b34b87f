"""What an import on some line, or a name that a module passes on, stands for."""

import numpy as np

from ctxrepair.index.index import Index
from ctxrepair.index.keys import name_key
from ctxrepair.index.lookups import Aliases
from ctxrepair.index.mentions import WORD
from ctxrepair.index.project import Project
from ctxrepair.index.texts import Texts
from ctxrepair.index.uses.probe import Probe, Thing, offers_of_things, things_at
from ctxrepair.store.arrays import paired
from ctxrepair.syntax.languages import language_named
from ctxrepair.syntax.occurrences import Role

_RENAMING_LANGUAGES = ("python", "javascript", "rust")  # one of each family whose modules pass names on


def things_imported_on(project: Project, index: Index, path: str, lines: range) -> list[Thing]:
    written = (Texts(index.snapshot).lines(path) or ())[lines.start - 1 : lines.stop - 1]
    probe = Probe(project, index.snapshot, index, {path: set(WORD.findall(" ".join(written)))})
    things = []
    for reference, meanings in zip(probe.references, probe.meanings(), strict=True):
        if reference.role is Role.IMPORT and reference.line in lines and meanings and not meanings[0].guessed:
            things += things_at(index, meanings[0].thing.place(probe.index))
    return things


def things_passed_on_as(index: Index, name: str) -> list[Thing]:
    """As `distance` is in `export { span as distance } from "./span"`."""
    keys = [name_key(language_named(language), name) for language in _RENAMING_LANGUAGES]
    forwards = np.flatnonzero(np.isin(index.forwards.name, keys))
    if not len(forwards):
        return []
    offers = offers_of_things(index, Aliases(index))
    _, found = offers.keys.join(paired(index.forwards.key[forwards], index.forwards.name[forwards]))
    return [Thing.at_row(index, row) for row in sorted(set(offers.row[found].tolist()))]
