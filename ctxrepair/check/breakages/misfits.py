"""Calls that no longer fit their method, by the number of their arguments or by a keyword."""

import re
from collections.abc import Iterator

from ctxrepair.check.breakages.fitting import fits_any, loses_an_argument, unknown_keywords
from ctxrepair.check.breakages.stakes import Reshaping, header_of, says_override
from ctxrepair.check.breakages.versions import Answer, Versions, things_for
from ctxrepair.check.breakages.warnings import renaming, warning
from ctxrepair.impact.reasons import ReasonKind
from ctxrepair.impact.report import Result
from ctxrepair.index.index import Index
from ctxrepair.index.places import Place
from ctxrepair.index.uses.probe import Meaning, Thing
from ctxrepair.index.uses.reference import Reference, Trait
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.nodes import Arguments
from ctxrepair.syntax.outline import Method

# Any other decorator may supply or swallow arguments.
_OTHER_DECORATOR = re.compile(
    r"^\s*@(?![\w.]*(method|override|overload|cache|contextmanager|wraps|final|deprecated)\b)", re.MULTILINE
)
_WRITES_CONSTRUCTORS = re.compile(rb"import lombok|\brecord\s+\w+\s*[(<]|\busing \w+::")
_PRIMARY_CONSTRUCTOR = re.compile(rb"\b(class|struct)\s+\w+(<[\w, ]+>)?\s*\(")
_EXTENSION_BLOCK = re.compile(rb"\bextension\s*(<[\w, ]+>)?\(")  # its methods get one more parameter
_HAS_DECLARED_TYPE = re.compile(r"[\w$# ]+: ")  # as in `handle: Handler = (a, b) =>`, where it decides
_CALLS_OF_BASE = ("super", "base", "this", "__init__")


def seek_reshaped(versions: Versions, reshaping: Reshaping) -> None:
    method, language = reshaping.old[0], reshaping.language
    if _takes_all_old_calls(reshaping):
        return
    if method.is_constructor:
        for class_name in versions.family_of(method.scope.name):
            paths = versions.files_naming(class_name, language)
            for name in (class_name, *_CALLS_OF_BASE):
                versions.seek(name, paths)
    elif method.scope.is_class:
        versions.seek_member(method.name, method.scope.name, reshaping.file.path, language)
    elif method.scope.method:
        versions.seek(method.name, [reshaping.file.path])
    else:
        versions.seek_with_aliases(method.name, language)


def _takes_all_old_calls(reshaping: Reshaping) -> bool:
    """As when a parameter only changed its type, or an optional one was added at the end."""
    has_keywords = bool(reshaping.language.idioms.named_argument)

    def is_succeeded(old: Method) -> bool:
        return any(_takes_calls_of(new, old, has_keywords) for new in reshaping.new)

    return all(map(is_succeeded, reshaping.old))


def _takes_calls_of(new: Method, old: Method, has_keywords: bool) -> bool:
    if new.fewest_arguments > old.fewest_arguments or new.most_arguments < old.most_arguments:
        return False
    old_names = [(parameter.name, parameter.by_keyword) for parameter in old.parameters]
    new_names = [(parameter.name, parameter.by_keyword) for parameter in new.parameters]
    return not has_keywords or new_names[: len(old_names)] == old_names


def misfits_of(versions: Versions, reshaping: Reshaping) -> Iterator[Result]:
    method, path = reshaping.old[0], reshaping.file.path
    if _takes_all_old_calls(reshaping) or _is_out_of_sight(versions, reshaping):
        return
    old_things = set(things_for(versions.before, path, method))
    new_things = set(things_for(versions.after, path, method))
    by_place: dict[Place, list[Reference]] = {}
    for answer in versions.answers_that_meant(old_things):
        if _is_plain_call(answer) and _misfits(versions, reshaping, answer, new_things):
            by_place.setdefault(versions.place_of(answer.reference), []).append(answer.reference)

    for place, references in by_place.items():
        target = (
            min(new_things).place(versions.after) if new_things else min(old_things).place(versions.before)
        )
        if versions.is_warned_of(place.path):
            yield _warning(versions, reshaping, place, target, references)


def _is_out_of_sight(versions: Versions, reshaping: Reshaping) -> bool:
    """Whether something unseen may take the calls: a decorator, generated code or a library's method."""
    file, old, language = reshaping.file, reshaping.old[0], reshaping.language
    if language.family == "python" and any(
        _OTHER_DECORATOR.search(header_of(file.new, new)) for new in reshaping.new
    ):
        return True
    if any(_HAS_DECLARED_TYPE.match(header_of(file.new, new)) for new in reshaping.new):
        return True
    if language.name == "csharp" and _EXTENSION_BLOCK.search(file.new.parsed.code):
        return True
    if old.is_constructor:
        inherits_one = not reshaping.new and language.name not in ("java", "csharp")
        return inherits_one or _writes_constructors(language, file.new.parsed.code)
    if not language.overloads or not old.scope.is_class:
        return False
    was_override = any(says_override(header_of(file.old, method)) for method in reshaping.old)
    lost_overload = len(reshaping.new) < len(reshaping.old)
    return (was_override or lost_overload) and versions.may_inherit(old.name, old.scope.name, file.path)


def _writes_constructors(language: Language, code: bytes) -> bool:
    is_primary = language.name == "csharp" and _PRIMARY_CONSTRUCTOR.search(code)
    return bool(is_primary or _WRITES_CONSTRUCTORS.search(code))


def _is_plain_call(answer: Answer) -> bool:
    """One whose method and arguments are known for certain."""
    reference = answer.reference
    if not reference.arguments or reference.arguments.spread or Trait.OPTIONAL in reference.traits:
        return False
    return not answer.before[0].guessed


def _misfits(versions: Versions, reshaping: Reshaping, answer: Answer, new_things: set[Thing]) -> bool:
    language, arguments = reshaping.language, answer.reference.arguments
    assert arguments
    if language.family == "go" and arguments.total == 1 and arguments.first.endswith(")"):
        return False  # one call may give several values
    passes_self = language.family == "python" and arguments.first in language.self_names
    if passes_self and not fits_any(language, [*reshaping.old, *reshaping.new], arguments):
        arguments = arguments._replace(positional=arguments.positional - 1)  # as in `Base.f(self)`

    others = {meaning.thing for meaning in _visible(language, answer)} - new_things
    fitted = fits_any(language, reshaping.old, arguments) or _had_defaults(language, reshaping, arguments)
    if not fitted or any(_may_take(versions.after, reshaping, other, arguments.total) for other in others):
        return False
    if not reshaping.new:  # a class without constructors has the default one
        return arguments.total > 0
    if language.name == "javascript":  # where no count is an error
        return loses_an_argument(reshaping, arguments)
    return not fits_any(language, reshaping.new, arguments)


def _visible(language: Language, answer: Answer) -> list[Meaning]:
    if language.overloads and Trait.CONSTRUCTS not in answer.reference.traits:
        return answer.after
    return [meaning for meaning in answer.after if meaning.cost == answer.after[0].cost]


def _had_defaults(language: Language, reshaping: Reshaping, arguments: Arguments) -> bool:
    """C++ writes them in the prototype, so fewer arguments than parameters did fit."""
    return language.name == "cpp" and any(arguments.total < old.most_arguments for old in reshaping.old)


def _may_take(index: Index, reshaping: Reshaping, other: Thing, count: int) -> bool:
    """For something else of the name, of which only the counts are known."""
    number = other.number
    if other.is_method:
        methods = index.methods
        return bool(
            methods.fewest[number] <= count <= methods.most[number] or not methods.overloadable[number]
        )
    if not other.is_prototype(index):  # a field, which in Java cannot be called
        return reshaping.language.name != "java"

    fewest, most = index.declarations.fewest[number], index.declarations.most[number]
    is_of_old = any(most == old.most_arguments for old in reshaping.old)
    is_of_new = any(most == new.most_arguments for new in reshaping.new)
    return bool((is_of_new or not is_of_old) and fewest <= count <= most)


def _warning(
    versions: Versions, reshaping: Reshaping, place: Place, target: Place, references: list[Reference]
) -> Result:
    first = min(references, key=lambda reference: reference.line)
    assert first.arguments
    if Trait.PROTOTYPE in first.traits:
        return warning(place, first.line, target, ReasonKind.OLD_PROTOTYPE, certain=True)
    unknown = unknown_keywords(reshaping.new[-1].parameters, first.arguments) if reshaping.new else []
    if not unknown:
        certain = reshaping.language.name != "javascript"
        return warning(place, first.line, target, ReasonKind.OLD_ARGUMENTS, certain=certain)

    edits = []
    if renamed := _renamed_parameter(reshaping):
        old_name, new_name = renamed
        places = _places_of_keyword(references, old_name)
        edits = renaming(versions.change, place.path, places, old_name, new_name)
    kind = ReasonKind.UNKNOWN_KEYWORD
    return warning(place, first.line, target, kind, certain=True, names=(unknown[0],), edits=edits)


def _places_of_keyword(references: list[Reference], name: str) -> Iterator[tuple[int, int]]:
    for reference in references:
        keywords = reference.arguments.keywords if reference.arguments else ()
        for keyword, place in zip(keywords, reference.keyword_places, strict=True):
            if keyword.name == name:
                yield place


def _renamed_parameter(reshaping: Reshaping) -> tuple[str, str] | None:
    """Its old and its new name, if that is all that changed."""
    old, new = reshaping.old[-1].parameters, reshaping.new[-1].parameters
    if len(old) != len(new):
        return None
    differing = [(before, after) for before, after in zip(old, new, strict=True) if before != after]
    if len(differing) == 1 and differing[0][0]._replace(name="") == differing[0][1]._replace(name=""):
        return differing[0][0].name, differing[0][1].name
    return None
