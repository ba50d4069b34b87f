"""Go types that implemented an interface before the change, and no longer do.

A type never says what it implements, so this is certain only where the code uses it as the interface.
"""

import re
from collections.abc import Iterator
from posixpath import dirname

import numpy as np

from ctxrepair.check.breakages.implementers import not_implemented, not_provided, place_of_class
from ctxrepair.check.breakages.versions import Versions, classes_called
from ctxrepair.impact.report import Result
from ctxrepair.index.graph import find_overrides
from ctxrepair.index.outlines import ChangedOutlines
from ctxrepair.syntax.language import Language


def lost_interfaces(versions: Versions, file: ChangedOutlines, type_name: str) -> Iterator[Result]:
    """For a type or an interface that the change touched."""
    after, ancestry = versions.after, versions.probe.lookups.ancestry
    language = file.new.parsed.language
    touched = after.scopes.qualified[classes_called(after, type_name, file.path)]
    for implementer, interface in _implementations_before(versions):
        if implementer not in touched and interface not in touched:
            continue
        parts = np.flatnonzero(after.scopes.qualified == implementer)  # its methods may lie in several files
        if not len(parts) or after.scopes.structural[parts].any() or versions.has_library_base(parts[0]):
            continue
        embedded = ancestry.ancestor[np.isin(ancestry.scope, parts)]
        required = np.flatnonzero(after.scopes.qualified[after.scope] == interface).tolist()
        missing = not_provided(after, np.append(embedded, parts), required, language)
        place = place_of_class(after, parts[0]) if missing else None
        if not place or not versions.is_warned_of(place.path):
            continue
        is_used_so = _is_used_as(versions, place.name, after.label(missing[0]).scope, language)
        if is_used_so or dirname(place.path) == dirname(after.path_of(missing[0])):
            yield not_implemented(after, place, missing, certain=is_used_so)


def _implementations_before(versions: Versions) -> list[tuple[int, int]]:
    """Types and their interfaces, by the keys of their full names."""
    before = versions.before
    override, overridden = find_overrides(before, versions.lookups_before.ancestry)
    of_interface = before.scopes.structural[before.scope[overridden]]
    types = before.scopes.qualified[before.scope[override[of_interface]]]
    interfaces = before.scopes.qualified[before.scope[overridden[of_interface]]]
    return sorted(set(zip(types.tolist(), interfaces.tolist(), strict=True)))


def _is_used_as(versions: Versions, type_name: str, interface: str, language: Language) -> bool:
    value = rf"[&(*]*(new\()?(\w+\.)?{type_name}[{{)]"
    assigned = r" *= *"  # var _ Shape = &Box{}
    listed = r"\{\s*"  # []Shape{Box{}}
    returned = r"(, error\))? \{\n(\t.*\n|\n)*?\treturn "
    pattern = re.compile(rf"\b{interface}({assigned}|{listed}|{returned}){value}")

    paths = set(versions.files_naming(type_name, language)) & set(versions.files_naming(interface, language))
    return any(pattern.search(versions.change.new_texts.text(path)) for path in paths)
