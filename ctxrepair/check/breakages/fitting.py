"""Whether a call's arguments suit a method's parameters."""

import re
from collections.abc import Sequence

from ctxrepair.check.breakages.stakes import Reshaping
from ctxrepair.syntax.language import Language, Parameter
from ctxrepair.syntax.nodes import Arguments
from ctxrepair.syntax.outline import Method, fewest_arguments, most_arguments


def fits_any(language: Language, overloads: Sequence[Method], arguments: Arguments) -> bool:
    return any(_fits(language, method.parameters, arguments) for method in overloads)


def _fits(language: Language, parameters: Sequence[Parameter], arguments: Arguments) -> bool:
    if unknown_keywords(parameters, arguments):
        return False
    if language.family != "python":
        return fewest_arguments(parameters) <= arguments.total <= most_arguments(parameters)

    # Python binds by position first, and no parameter twice.
    by_position = [parameter for parameter in parameters if not parameter.by_keyword]
    if arguments.positional > most_arguments(by_position):
        return False
    bound = {parameter.name for parameter in by_position[: arguments.positional] if not parameter.variadic}
    keywords = {keyword.name for keyword in arguments.keywords}
    required = {parameter.name for parameter in parameters if not (parameter.optional or parameter.variadic)}
    return bound.isdisjoint(keywords) and required <= bound | keywords


def unknown_keywords(parameters: Sequence[Parameter], arguments: Arguments) -> list[str]:
    if any(parameter.variadic and parameter.by_keyword for parameter in parameters):
        return []
    names = {parameter.name for parameter in parameters}
    return [keyword.name for keyword in arguments.keywords if keyword.name not in names]


def loses_an_argument(reshaping: Reshaping, arguments: Arguments) -> bool:
    """For JavaScript: an argument now lands on another parameter, or a new one is used with no test."""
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
