"""Where a call's method might be declared, as far as one file can tell.

Every scope goes by a few keys, and every call lists the keys to try, best first. `graph` matches the two.
"""

import re
from collections import Counter

from ctxrepair.syntax.language import dotted
from ctxrepair.syntax.outline import Call, Method, Outline, Scope, Variable
from ctxrepair.syntax.spelling import type_made_by, type_name
from ctxrepair.syntax.tokens import words

CONSTRUCTOR = "<new>"  # the name under which constructors are looked up
ANY_CLASS = "*"  # as a key; before a name, any class of that name
ANY_EXTENSION = "+"  # likewise for the holders of extension methods, and the type that they extend

MOST_SUPERS = 64  # of one class; each of its methods and calls is tried against every one

Keys = tuple[str, ...]

_DOTTED_NAME = re.compile(r"[\w$]+(\.[\w$]+)*")
_QUOTED_TYPES = {'"': "String", "'": "char"}
_CAST = re.compile(r"\(\(([\w.]+)(?:<.*>)?\) ?[\w.]+\)")
_PLAIN_CALL = re.compile(r"(?:\w+\.)?(\w+)\([^()]*\)")
_NULL_CHECK = re.compile(r"[?!]+(?=\.|$)")
# Standard libraries are full of one-word names and of these, so a project's own namesake proves nothing.
_LIBRARY_NAME = re.compile(r"(to|as|into|is|has|for|push|pop|try|starts|ends|index|contains) \w+|\w*")


class Receivers:
    def __init__(self, outline: Outline, path: str) -> None:
        self.outline, self.path, self.language = outline, path, outline.parsed.language
        self.modules = self.language.modules(path, outline.package)
        self.classes = {scope.name: scope for scope in reversed(outline.scopes) if scope.is_class}
        self.returns = {method.name: method.returns for method in outline.methods}
        self.names = _distinct_names(outline.scopes)
        self.namespaces = [self.names[each] for each in reversed(outline.scopes) if _is_namespace(each)]
        self.extended: dict[Scope, list[str]] = {}
        for method in outline.methods:
            if written := self._extended_by(method):
                self.extended.setdefault(method.scope, []).append(type_name(self.language, written))
        self._variables: dict[Method, dict[str, list[Variable]]] = {}
        self._types: dict[str, Keys] = {}

    def own_key(self, scope: Scope) -> str:
        """The key that no other scope has."""
        return f"{self.path}#{self.names[scope]}"

    def keys_of(self, scope: Scope) -> Keys:
        if any(outer.method for outer in scope.outwards()):
            return (self.own_key(scope),)
        keys = [dotted(module, self.names[scope]) for module in self.modules]
        if self.language.reexports:
            keys += [_anywhere_below(module, scope.name) for module in self.modules]
        if scope.is_class:
            keys += [f"{keys[0]}.{alias}" for alias in self.language.class_aliases]
            keys += [ANY_CLASS + scope.name, *([ANY_CLASS] if self.language.guesses_receivers else [])]
        if scope in self.extended:
            keys += [ANY_EXTENSION + name for name in ("", *self.extended[scope])]
        return self.own_key(scope), *dict.fromkeys(keys)

    def for_type(self, written: str) -> Keys:
        if written not in self._types:
            self._types[written] = self._look_up_type(type_name(self.language, written))
        return self._types[written]

    def for_supers(self, scope: Scope) -> list[Keys]:
        return [self.for_type(name) for name in scope.supers[:MOST_SUPERS]]

    def for_call(self, method: Method, call: Call) -> tuple[str, Keys]:
        """The name to look for, and where. No keys means that the receiver's type is unknown."""
        language, receiver = self.language, call.receiver.replace("::", ".").replace("->", ".")
        receiver = _NULL_CHECK.sub("", receiver).removesuffix("." if call.receiver.endswith("::") else "")
        if call.constructs:
            special = call.name in language.self_names + language.super_names
            return CONSTRUCTOR, self._for_value(method, call.name, 0) if special else self.for_type(call.name)
        if language.constructs_by_call and call.name.lstrip("_")[:1].isupper():
            named = _DOTTED_NAME.fullmatch(dotted(receiver, call.name))
            return CONSTRUCTOR, self.for_type(named[0]) if named else ()
        if call.receiver.endswith("::") and receiver not in language.self_names:  # a type or a module
            return call.name, self.for_type(receiver)
        if receiver:
            name = CONSTRUCTOR if call.name in language.constructor_names else call.name
            keys = self._for_value(method, receiver, call.offset)
            return name, (*keys, *self._guesses(keys, call.name)) if language.guesses_receivers else keys
        if not language.implicit_self and self._variable(method, call.name, call.offset, locals_only=True):
            return call.name, ()  # a callback
        return self._for_bare_name(method, call.name)

    def type_of_argument(self, method: Method, value: str, offset: int) -> str:
        if value.isdigit() or value in ("true", "false"):
            return "int" if value.isdigit() else "boolean"
        if value[:1] in _QUOTED_TYPES:
            return _QUOTED_TYPES[value[0]]
        variable = self._variable(method, value, offset) if value.isidentifier() else None
        return variable.type if variable else self._type_of_expression(value)

    def _guesses(self, keys: Keys, name: str) -> Keys:
        """Where else to look. A guess that fits two classes finds nothing."""
        telling = not _LIBRARY_NAME.fullmatch(" ".join(words(name)))
        if not keys:
            return (ANY_CLASS,) if telling else ()
        type_names = dict.fromkeys(re.split(r"[.#*]", key)[-1] for key in keys)
        return tuple(ANY_EXTENSION + each for each in (*filter(None, type_names), *([""] if telling else [])))

    def _extended_by(self, method: Method) -> str:
        """The type to which an extension method adds itself."""
        this = self.language.self_names[:1] if self.language.guesses_receivers else ()
        return next((each.type for each in method.variables if each.name in this), "")

    def _for_bare_name(self, method: Method, name: str) -> tuple[str, Keys]:
        inside = [f"{self.path}#{dotted(self.names[method.scope], method.name)}"] if method.nested else []
        scopes = [
            each for each in method.scope.outwards() if self.language.implicit_self or not each.is_class
        ]
        keys = [*inside, *map(self.own_key, scopes)]
        if self.language.implicit_self:  # a class may be continued in another file
            shared = [each for each in scopes if each.is_class or _is_namespace(each)]
            keys += [dotted(self.modules[0], self.names[each]) for each in shared]
            keys += self.for_type(self._extended_by(method))
        if name not in self.outline.imports:
            return name, (*keys, self.modules[0], *self.outline.wildcards)
        module, _, original = self.outline.imports[name].rpartition(".")
        passed_on = [_anywhere_below(module, "")] if self.language.reexports else []
        return original, (*(keys if original == name else ()), module, *passed_on)

    def _for_value(self, method: Method, expression: str, offset: int) -> Keys:
        owner = next((scope for scope in method.scope.outwards() if scope.is_class), None)
        first, _, rest = expression.partition(".")
        if expression in self.language.self_names and (extended := self._extended_by(method)):
            return self.for_type(extended)
        if owner and expression in self.language.self_names:
            elsewhere = [ANY_CLASS + owner.name] if self.language.guesses_receivers else []
            return self.own_key(owner), dotted(self.modules[0], self.names[owner]), *elsewhere
        if owner and (expression in self.language.super_names or expression.startswith("super(")):
            return tuple(key for keys in self.for_supers(owner) for key in keys)
        if owner and first in self.language.self_names and rest in owner.fields:
            return self.for_type(owner.fields[rest].type)
        if not _DOTTED_NAME.fullmatch(expression):
            return self.for_type(self._type_of_expression(expression))
        if variable := self._variable(method, first, offset):
            holder = self.classes.get(type_name(self.language, variable.type))
            field = holder.fields.get(rest) if holder else None
            return self.for_type(field.type if field else "" if rest else variable.type)
        if rest in self.language.self_names:  # Outer.this
            return self.for_type(first)
        named = first in self.outline.imports or expression.rpartition(".")[2][0].isupper()
        return self.for_type(expression) if named else ()

    def _type_of_expression(self, expression: str) -> str:
        if cast := _CAST.fullmatch(expression):
            return cast[1]
        call = _PLAIN_CALL.fullmatch(expression)
        receiver, dot, _ = expression.partition("(")[0].partition(".")
        own_call = call and (not dot or receiver in self.language.self_names)
        made = type_made_by(self.language, expression)
        return made or (self.returns.get(call[1], "") if call and own_call else "")

    def _variable(self, method: Method, name: str, offset: int, locals_only: bool = False) -> Variable | None:
        if earlier := [each for each in self._locals(method).get(name, ()) if each.offset <= offset]:
            return next((each for each in reversed(earlier) if each.type), earlier[-1])
        for scope in method.scope.outwards():
            if scope.method:
                return self._variable(scope.method, name, offset, locals_only)
            if name in scope.fields and not locals_only and (self.language.implicit_self or not scope.parent):
                return scope.fields[name]
        return None

    def _locals(self, method: Method) -> dict[str, list[Variable]]:
        if method not in self._variables:
            self._variables[method] = {}
            for variable in method.variables:
                declared = self._variables[method].setdefault(variable.name, [])
                if not declared or declared[-1].type != variable.type:
                    declared.append(variable)
        return self._variables[method]

    def _look_up_type(self, name: str) -> Keys:
        first, _, rest = name.partition(".")
        if not name:
            return ()
        if first in self.outline.imports:
            return self._imported(name)
        if first in self.classes:
            local = dotted(self.names[self.classes[first]], rest)
            return f"{self.path}#{local}", dotted(self.modules[0], local)
        around = (*self.namespaces, self.modules[0], *self.outline.wildcards)
        return (*(dotted(module, name) for module in around), name if rest else ANY_CLASS + name)

    def _imported(self, name: str) -> Keys:
        first, _, rest = name.partition(".")
        full = dotted(self.outline.imports[first], rest)
        aliases = [dotted(alias, rest) for alias in self.language.import_aliases(self.outline.imports[first])]
        if not self.language.reexports:
            return full, *aliases
        simple = full.rpartition(".")[2]
        beside = dotted(*self.path.split("/")[:-1], full)  # a script imports from its own folder
        return full, *aliases, beside, _anywhere_below(full, simple if simple[:1].isupper() else "")


def _is_namespace(scope: Scope) -> bool:
    return bool(scope.parent) and not (scope.is_class or scope.method)


def _anywhere_below(module: str, class_name: str) -> str:
    return f"{module.partition('.')[0]}.*{class_name}"


def _distinct_names(scopes: list[Scope]) -> dict[Scope, str]:
    """Dotted names within the file. A second anonymous `Runnable` in a method is `Runnable-2`."""
    names: dict[Scope, str] = {}
    seen: Counter[str] = Counter()
    for scope in scopes:
        name = dotted(names[scope.parent], scope.name) if scope.parent else ""
        seen[name] += scope.is_class
        names[scope] = f"{name}-{seen[name]}" if seen[name] > 1 and scope.is_class else name
    return names
