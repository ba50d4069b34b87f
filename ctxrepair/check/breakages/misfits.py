"""Calls that no longer fit their method, by the number of their arguments or by a keyword."""

import re
from collections.abc import Iterator, Sequence

from ctxrepair.check.breakages.stakes import Reshaping, header_of
from ctxrepair.check.breakages.versions import Answer, Versions, things_for
from ctxrepair.check.breakages.warnings import renaming, warning
from ctxrepair.impact.reasons import ReasonKind
from ctxrepair.impact.report import Result
from ctxrepair.index.places import Place
from ctxrepair.index.uses.probe import Meaning, Thing
from ctxrepair.index.uses.references import Reference, Trait
from ctxrepair.syntax.language import Language, Parameter
from ctxrepair.syntax.nodes import Arguments
from ctxrepair.syntax.outline import DeclarationKind, Method, fewest_arguments, most_arguments

# Any other decorator may supply or swallow arguments.
_OTHER_DECORATOR = re.compile(
    r"^\s*@(?![\w.]*(method|override|overload|cache|contextmanager|wraps|final|deprecated)\b)", re.MULTILINE
)
_WRITES_CONSTRUCTORS = re.compile(rb"import lombok|\brecord\s+\w+\s*[(<]|\busing \w+::")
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

    def takes_calls_of(new: Method, old: Method) -> bool:
        keeps_counts = (
            new.fewest_arguments <= old.fewest_arguments and old.most_arguments <= new.most_arguments
        )
        old_names = [(parameter.name, parameter.by_keyword) for parameter in old.parameters]
        new_names = [(parameter.name, parameter.by_keyword) for parameter in new.parameters]
        return keeps_counts and (not has_keywords or new_names[: len(old_names)] == old_names)

    if (
        reshaping.language.preprocessed and len(reshaping.old) == len(reshaping.new) == 1
    ):  # it may have a prototype
        return len(reshaping.old[0].parameters) == len(reshaping.new[0].parameters) and not has_keywords
    return all(any(takes_calls_of(new, old) for new in reshaping.new) for old in reshaping.old)


def misfits_of(versions: Versions, reshaping: Reshaping) -> Iterator[Result]:
    method, path = reshaping.old[0], reshaping.file.path
    if _takes_all_old_calls(reshaping) or _is_out_of_sight(versions, reshaping):
        return
    old_things = set(things_for(versions.before, path, method))
    new_things = set(things_for(versions.after, path, method))
    if not old_things:
        return
    target = min(new_things).place(versions.after) if new_things else min(old_things).place(versions.before)
    for thing in sorted(new_things, reverse=True):
        target = thing.place(versions.after) if thing.is_method else target

    by_place: dict[Place, list[Reference]] = {}
    for answer in versions.answers_that_meant(old_things):
        if _is_plain_call(answer) and _misfits(versions, reshaping, answer, new_things):
            by_place.setdefault(versions.place_of(answer.reference), []).append(answer.reference)
    for place, references in by_place.items():
        if versions.is_warned_of(place.path):
            yield _warning(versions, reshaping, place, target, references)


def _is_out_of_sight(versions: Versions, reshaping: Reshaping) -> bool:
    """Whether something unseen may take the calls: a decorator, generated code or a library's method."""
    file, old, language = reshaping.file, reshaping.old[0], reshaping.language
    if language.indented and any(_OTHER_DECORATOR.search(header_of(file.new, new)) for new in reshaping.new):
        return True
    if any(_HAS_DECLARED_TYPE.match(header_of(file.new, new)) for new in reshaping.new):
        return True
    if old.is_constructor:
        inherits_one = not reshaping.new and language.name not in ("java", "csharp")
        return inherits_one or bool(_WRITES_CONSTRUCTORS.search(file.new.parsed.code))
    if not language.overloads or not old.scope.is_class:
        return False
    was_override = any(re.search(r"\b[oO]verride\b", header_of(file.old, method)) for method in reshaping.old)
    lost_overload = len(reshaping.new) < len(reshaping.old)
    return (was_override or lost_overload) and versions.may_inherit(old.name, old.scope.name, file.path)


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
    if arguments.first in language.self_names and not _fits_any(language, reshaping.old, arguments):
        arguments = arguments._replace(positional=arguments.positional - 1)  # as in `Base.f(self)`

    others = [meaning for meaning in _visible(language, answer) if meaning.thing not in new_things]
    fitted = _fits_any(language, reshaping.old, arguments) or _had_defaults(language, reshaping, arguments)
    if not fitted or any(_may_take(versions, reshaping, answer, meaning) for meaning in others):
        return False
    if not reshaping.new:  # a class without constructors has the default one
        return arguments.total > 0
    if language.name == "javascript":  # where no count is an error
        return _loses_an_argument(reshaping, arguments)
    return not _fits_any(language, reshaping.new, arguments)


def _visible(language: Language, answer: Answer) -> list[Meaning]:
    if language.overloads and Trait.CONSTRUCTS not in answer.reference.traits:
        return answer.after
    return [meaning for meaning in answer.after if meaning.cost == answer.after[0].cost]


def _had_defaults(language: Language, reshaping: Reshaping, arguments: Arguments) -> bool:
    """C++ writes them in the prototype, so fewer arguments than parameters did fit."""
    return language.name == "cpp" and any(arguments.total < old.most_arguments for old in reshaping.old)


def _may_take(versions: Versions, reshaping: Reshaping, answer: Answer, other: Meaning) -> bool:
    """For something else of the name, of which only the counts are known."""
    assert answer.reference.arguments
    count, number = answer.reference.arguments.total, other.thing.number
    if other.thing.is_method:
        methods = versions.after.methods
        return bool(
            methods.fewest[number] <= count <= methods.most[number] or not methods.overloadable[number]
        )
    declarations = versions.after.declarations
    if declarations.kind[number] != DeclarationKind.PROTOTYPE:
        return reshaping.language.name != "java"
    is_stale = any(declarations.most[number] == old.most_arguments for old in reshaping.old)
    is_current = any(declarations.most[number] == new.most_arguments for new in reshaping.new)
    return bool(
        (is_current or not is_stale) and declarations.fewest[number] <= count <= declarations.most[number]
    )


def _fits_any(language: Language, overloads: Sequence[Method], arguments: Arguments) -> bool:
    return any(_fits(language, method.parameters, arguments) for method in overloads)


def _fits(language: Language, parameters: Sequence[Parameter], arguments: Arguments) -> bool:
    if _unknown_keywords(parameters, arguments):
        return False
    if not language.indented:
        return fewest_arguments(parameters) <= arguments.total <= most_arguments(parameters)

    # Python binds by position first, and no parameter twice.
    by_position = [parameter for parameter in parameters if not parameter.by_keyword]
    bound = {parameter.name for parameter in by_position[: arguments.positional] if not parameter.variadic}
    keywords = {keyword.name for keyword in arguments.keywords}
    required = {parameter.name for parameter in parameters if not (parameter.optional or parameter.variadic)}
    return (
        arguments.positional <= most_arguments(by_position)
        and not bound & keywords
        and required <= bound | keywords
    )


def _unknown_keywords(parameters: Sequence[Parameter], arguments: Arguments) -> list[str]:
    if any(parameter.variadic and parameter.by_keyword for parameter in parameters):
        return []
    names = {parameter.name for parameter in parameters}
    return [keyword.name for keyword in arguments.keywords if keyword.name not in names]


def _loses_an_argument(reshaping: Reshaping, arguments: Arguments) -> bool:
    """Whether an argument now lands on another parameter, or a new one is used without a test for it."""
    old, new = reshaping.old[-1], reshaping.new[-1]
    old_names = [parameter.name for parameter in old.parameters]
    new_names = [parameter.name for parameter in new.parameters]
    code = reshaping.file.new.code_of(new).partition(")")[2]
    if "arguments" in code or "typeof" in code:
        return False
    if arguments.total > new.most_arguments:
        return any(name in new_names[:position] for position, name in enumerate(old_names))
    for parameter in new.parameters[arguments.total :]:
        name = re.escape(parameter.name)
        is_tested = re.search(rf"(!|\bif ?\(|&& |\|\| ){name}\b|\b{name} *(&&|\|\||\?|[!=]=|=[^>])", code)
        is_needed = re.search(rf"\b{name}[.[(]|\b{name} [-+*/]|[-+*/] {name}\b", code)
        if parameter.name not in old_names and not parameter.optional and is_needed and not is_tested:
            return True
    return False


def _warning(
    versions: Versions, reshaping: Reshaping, place: Place, target: Place, references: list[Reference]
) -> Result:
    first = min(references, key=lambda reference: reference.line)
    assert first.arguments
    if Trait.PROTOTYPE in first.traits:
        return warning(place, first.line, target, ReasonKind.OLD_PROTOTYPE, certain=True)
    unknown = _unknown_keywords(reshaping.new[-1].parameters, first.arguments) if reshaping.new else []
    if not unknown:
        certain = reshaping.language.name != "javascript"
        return warning(place, first.line, target, ReasonKind.OLD_ARGUMENTS, certain=certain)

    edits = []
    if renamed := _renamed_parameter(reshaping):
        places = []
        for reference in references:
            keywords = reference.arguments.keywords if reference.arguments else ()
            for keyword, where in zip(keywords, reference.keyword_places, strict=True):
                places += [where] if keyword.name == renamed[0] else []
        edits = renaming(versions.change, place.path, places, *renamed)
    return warning(
        place, first.line, target, ReasonKind.UNKNOWN_KEYWORD, certain=True, names=(unknown[0],), edits=edits
    )


def _renamed_parameter(reshaping: Reshaping) -> tuple[str, str] | None:
    """Its old and its new name, if that is all that changed."""
    old, new = reshaping.old[-1].parameters, reshaping.new[-1].parameters
    if len(old) != len(new):
        return None
    differing = [(before, after) for before, after in zip(old, new, strict=True) if before != after]
    if len(differing) == 1 and differing[0][0]._replace(name="") == differing[0][1]._replace(name=""):
        return differing[0][0].name, differing[0][1].name
    return None
