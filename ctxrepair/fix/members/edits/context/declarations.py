"""The methods, fields and classes that a file declares."""

from typing import NamedTuple

from ctxrepair.syntax.language import Parameter
from ctxrepair.syntax.outline import Outline


class Declaration(NamedTuple):
    owner: str  # the class; empty at the top level
    name: str  # a constructor goes by that of its class
    parameters: tuple[Parameter, ...] | None  # None for a field
    type: str  # of a field, or of what a method returns, as written; empty if it is not known


def declarations_in(outline: Outline) -> list[Declaration]:
    """Nested functions are left out, as no other code can name them."""
    declarations = []
    for method in outline.methods:
        if method.scope.method:
            continue
        owner = method.scope.name
        parameters = tuple(method.parameters)
        if method.is_constructor:
            declarations.append(Declaration(owner, owner, parameters, owner))
        else:
            declarations.append(Declaration(owner, method.name, parameters, method.returns))
    for scope in outline.scopes:
        for name, field in scope.fields.items():
            declarations.append(Declaration(scope.name, name, None, field.type))
    # An object literal can have a constructor, and has no name to lend it.
    return [declaration for declaration in declarations if declaration.name]


def supertypes_in(outline: Outline) -> dict[str, list[str]]:
    """For each class, the simple names of those that it extends."""
    supertypes = {}
    for scope in outline.scopes:
        if scope.is_class and not scope.anonymous:
            supertypes[scope.name] = [name.rpartition(".")[2] for name in scope.supers]
    return supertypes
