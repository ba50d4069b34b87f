"""The methods and fields that a file declares."""

from typing import NamedTuple

from ctxrepair.syntax.language import Parameter
from ctxrepair.syntax.outline import Outline


class Declaration(NamedTuple):
    owner: str  # the class; empty at the top level
    name: str  # a constructor goes by that of its class
    parameters: tuple[Parameter, ...] | None  # None for a field


def declarations_in(outline: Outline) -> list[Declaration]:
    """Nested functions are left out, as no other code can name them."""
    declarations = []
    for method in outline.methods:
        if not method.scope.method:
            name = method.scope.name if method.is_constructor else method.name
            declarations.append(Declaration(method.scope.name, name, tuple(method.parameters)))
    for scope in outline.scopes:
        for name in scope.fields:
            declarations.append(Declaration(scope.name, name, None))
    return declarations
