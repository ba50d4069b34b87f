"""What a module offers to an import of everything, found from the last part of its name."""

import re

from ctxrepair.check.change import Change
from ctxrepair.index.index import Index
from ctxrepair.index.mentions import WORD
from ctxrepair.index.outlines import ChangedOutlines
from ctxrepair.syntax.language import EVERYTHING, Import

MOST_NAMES = 300  # of one module; the search for more would outlast the hook

_INCLUDED = re.compile(rb'^\s*#\s*include\s*[<"](?:.*/)?([\w-]+)', re.MULTILINE)  # the header's stem


def dropped_wildcards(file: ChangedOutlines) -> list[Import]:
    """None if the file gained another, which may bring the same names from out of sight."""
    before = {item.module: item for item in file.old.imported if item.local == EVERYTHING}
    after = {item.module for item in file.new.imported if item.local == EVERYTHING}
    if after - before.keys():
        return []
    return [item for module, item in before.items() if module not in after]


def names_cut_off(change: Change, file: ChangedOutlines) -> set[str]:
    """The file's words that a wildcard or an include may have brought, which the change took from it."""
    modules = [item.module for item in dropped_wildcards(file) if item.binds]
    if file.new.parsed.language.family == "c":
        before, after = (set(_INCLUDED.findall(side.parsed.code)) for side in (file.old, file.new))
        modules = [] if after - before else [stem.decode() for stem in before - after]
    names = {name for module in modules for name in names_in_module(change.old_index, module)}
    return names and names.intersection(WORD.findall(change.new_texts.text(file.path)))


def names_in_module(index: Index, module: str) -> list[str]:
    """Those of every file or folder that is called so, which is too many: the caller must link them."""
    last_part = module.rpartition(".")[2]
    names = []
    for entry in index.entries:
        if last_part in entry.path.rpartition(".")[0].split("/") or entry.module == module:
            labels = [*map(index.label, index.methods_in(entry.path))]
            labels += map(index.declaration_label, index.declarations_in(entry.path))
            names += [label.name for label in labels if not label.scope]
        if len(names) >= MOST_NAMES:
            break
    return list(dict.fromkeys(names))
