"""Calls of a constructor that is not written out: that of a record, a dataclass or a plain class."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxrepair.check.breakages.fitting import fits_any
from ctxrepair.check.breakages.versions import Versions, things_for
from ctxrepair.check.breakages.warnings import warning
from ctxrepair.impact.reasons import ReasonKind
from ctxrepair.impact.report import Result
from ctxrepair.index.declaration_edits import declarations_by_name
from ctxrepair.index.outlines import ChangedOutlines
from ctxrepair.index.uses.reference import Trait
from ctxrepair.syntax.language import Parameter
from ctxrepair.syntax.outline import Declaration, DeclarationKind, Method, Outline

_RECORD = re.compile(r"[^{(]*\brecord (class )?\w+(<[^(]*>)?\s*\([^)]*\)")
_DATACLASS = re.compile(
    r"@(dataclasses\.)?dataclass(\(.*\))?\s+class \w+:|class \w+\((typing\.)?NamedTuple\):"
)
_PLAIN_CLASS = {
    "python": re.compile(r"class \w+(\(object\))?:"),
    "java": re.compile(r"[\w\s]*\bclass \w+"),  # with no annotation, which might write a constructor
    "csharp": re.compile(r"(?![\w\s]*\bpartial\b)[\w\s]*\bclass \w+(?!\w|\s*[(<])"),
    "typescript": re.compile(r"class \w+(?![^{]*\bextends\b)"),
}
# With these, the fields are not simply the parameters in order.
_SPECIAL_FIELDS = re.compile(r"ClassVar|KW_ONLY|kw_only|init *=|def __new__|\.\.\. \w|\bparams \w")


class ReshapedClass(NamedTuple):
    file: ChangedOutlines
    declaration: Declaration  # after the change
    old: list[Method]  # its constructors, written or not
    new: list[Method]


def find_reshaped_classes(files: Sequence[ChangedOutlines]) -> list[ReshapedClass]:
    reshaped = []
    for file in files:
        after = declarations_by_name(file.new)
        for local_name, old_class in declarations_by_name(file.old).items():
            new_class = after.get(local_name)
            if not new_class or old_class.kind != DeclarationKind.TYPE:
                continue
            unwritten = _unwritten_constructor(file.old, old_class)
            new = _written_constructors(file.new, new_class) + _unwritten_constructor(file.new, new_class)
            if not unwritten or not new or not _is_understood(file.new, new_class):
                continue
            if unwritten[0].parameters not in [method.parameters for method in new]:
                reshaped.append(ReshapedClass(file, new_class, unwritten, new))
    return reshaped


def _text_of(outline: Outline, declaration: Declaration) -> str:
    return outline.parsed.code[declaration.start : declaration.end].decode(errors="replace")


def _is_understood(outline: Outline, of_class: Declaration) -> bool:
    text = _text_of(outline, of_class)
    patterns = (_RECORD, _DATACLASS, _PLAIN_CLASS.get(outline.parsed.language.name))
    return any(pattern and pattern.match(text) for pattern in patterns) and not _SPECIAL_FIELDS.search(text)


def _written_constructors(outline: Outline, of_class: Declaration) -> list[Method]:
    constructors = [method for method in outline.methods if method.is_constructor]
    return [method for method in constructors if method.scope.local_name == of_class.local_name]


def _unwritten_constructor(outline: Outline, of_class: Declaration) -> list[Method]:
    """One or none."""
    if not _is_understood(outline, of_class):
        return []
    text = _text_of(outline, of_class)
    fields = [each for each in outline.declarations if each.scope.local_name == of_class.local_name]
    if heading := _RECORD.match(text):
        fields = [field for field in fields if field.start < of_class.start + len(heading[0].encode())]
    elif _written_constructors(outline, of_class):
        return []
    elif _DATACLASS.match(text):
        fields = [field for field in fields if re.match(r"\w+ *:", _text_of(outline, field))]
    else:
        fields = []
    parameters = [Parameter(field.name, "", optional="=" in _text_of(outline, field)) for field in fields]
    return [Method(of_class.name, of_class.scope, parameters, "", True, False, 0, 0, 0, 0, 0)]


def seek_constructions(versions: Versions, reshaped: ReshapedClass) -> None:
    name = reshaped.declaration.name
    versions.seek(name, versions.files_naming(name, reshaped.file.new.parsed.language))


def misfit_constructions(versions: Versions, reshaped: ReshapedClass) -> Iterator[Result]:
    """A construction is two references at one place: one names the class, and one has the arguments."""
    things = things_for(versions.after, reshaped.file.path, reshaped.declaration)
    answers = versions.answers.get(reshaped.declaration.name, [])
    names_it = set()
    for reference, _, meanings in answers:
        if meanings and not meanings[0].guessed and meanings[0].thing in things:
            names_it.add((reference.path, reference.line, reference.column))

    language = reshaped.file.new.parsed.language
    for reference, _, _ in answers:
        arguments = reference.arguments
        if not arguments or arguments.spread or Trait.OPTIONAL in reference.traits:
            continue
        if (reference.path, reference.line, reference.column) not in names_it:
            continue
        misfits = fits_any(language, reshaped.old, arguments) and not fits_any(
            language, reshaped.new, arguments
        )
        if misfits and versions.is_warned_of(reference.path):
            place, target = versions.place_of(reference), things[0].place(versions.after)
            yield warning(place, reference.line, target, ReasonKind.OLD_ARGUMENTS, certain=True)
