"""The names that can be used at a bug: which are near, which are members of what, and which are in scope."""

from functools import cached_property
from itertools import chain, pairwise

from ctxrepair.fix.members.edits.context.declarations import Declaration, declarations_in, supertypes_in
from ctxrepair.fix.members.edits.context.search import ProjectContext
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.context.tree import remoteness
from ctxrepair.syntax.lexer import BREAK, Tokens, unindented
from ctxrepair.syntax.sequences import triples, unqualified

STATEMENT_REACH = 40  # tokens; enough for the rest of a statement that spans several lines
UNDECLARED_REMOTENESS = 4  # a name that is no known variable or field counts as so many times farther

_BINDS_PREVIOUS = ("=", ":=", "->", "=>")
_BINDS_NEXT = ("for", "as", "lambda", "def", "class", "import", "let", "var", "val", "const", "instanceof")
_QUALIFIES_NEXT = (".", "::", "->", "?.", "@")


class KnownNames:
    def __init__(self, site: BugSite, project: ProjectContext) -> None:
        self.site = site
        self.declarations: dict[str, list[Declaration]] = {}  # by name
        self.members: dict[str, dict[str, None]] = {}  # class -> its members' names, as an ordered set
        for declaration in declarations_in(site.outline) + project.declarations:
            self.declarations.setdefault(declaration.name, []).append(declaration)
            self.members.setdefault(declaration.owner, {})[declaration.name] = None
        self._supertypes = project.supertypes | supertypes_in(site.outline)

    def declarations_of(self, name: str) -> list[Declaration]:
        return self.declarations.get(name, [])

    def members_of(self, receiver: str) -> dict[str, None]:
        """What may follow `receiver.`, as far as its type is known, as an ordered set."""
        members: dict[str, None] = {}
        for owner in self.with_supertypes(self._types_of(receiver)):
            members |= self.members.get(owner, {})
        return members

    def with_supertypes(self, classes: list[str]) -> list[str]:
        """The classes, and then all that they are known to extend."""
        lineage = list(classes)
        for name in lineage:  # the list grows as supertypes are met
            lineage += [other for other in self._supertypes.get(name, []) if other not in lineage]
        return lineage

    @cached_property
    def near_names(self) -> list[str]:
        """Every name in the file, the nearest first."""
        upwards, downwards = self.site.above[::-1], self.site.below
        in_turns = chain.from_iterable(zip(upwards, downwards, strict=False))
        tokens = dict.fromkeys(chain(self.site.tokens, in_turns, upwards, downwards))
        return list(filter(self.site.is_name, tokens))

    @cached_property
    def near_values(self) -> list[str]:
        """The names that stand for values at the bug, the nearest first."""
        site = self.site
        up_to_bug_end = site.method_above + site.tokens
        distances: dict[str, int] = {}
        for at, (before, token, after) in enumerate(triples(up_to_bug_end + site.method_below), 1):
            if before in site.language.idioms.dots or after == "(" or not site.is_name(token):
                continue
            distance = remoteness(at - len(up_to_bug_end))
            if not site.is_declared(token):
                if token in self.declared_later:
                    continue
                distance *= UNDECLARED_REMOTENESS
            distances[token] = min(distance, distances.get(token, distance))
        nearest_first = sorted(distances, key=distances.__getitem__)
        return list(dict.fromkeys([*nearest_first, *site.variables]))

    @cached_property
    def declared_later(self) -> set[str]:
        """The locals that have no value yet at the bug."""
        site = self.site
        if not site.method:
            return set()
        usable = {*site.variables, *site.outline.imports}
        if site.language.implicit_self:
            usable.update(site.fields)
        return {variable.name for variable in site.method.variables} - usable

    def is_in_reach(self, name: str) -> bool:
        return name in self._in_reach

    def count_unbound(self, candidate: Tokens) -> int:
        """How often a candidate reads a name that nothing in reach defines."""
        site = self.site
        previous = site.method_above[-1] if site.method_above else BREAK
        tokens = (previous, *unindented(candidate), BREAK)
        bound = self._bound_by(tokens)
        # Outside Python, a type of the same package or of the standard library needs no import.
        types_need_no_import = site.language.name != "python"
        count = 0
        for before, token in pairwise(tokens):
            if before in _QUALIFIES_NEXT or token in bound or token in self._in_reach:
                continue
            looks_like_type = token[0].isupper() and not token.isupper()
            if site.is_name(token) and not (looks_like_type and types_need_no_import):
                count += 1
        return count

    def _types_of(self, receiver: str) -> list[str]:
        """For `this`, the enclosing class and its supertypes. A receiver of no known type may be a class."""
        if receiver not in self.site.language.self_names:
            return [self.site.type_of(receiver) or receiver]
        for scope in self.site.scopes:
            if scope.is_class:
                return [name.rpartition(".")[2] for name in (scope.name, *scope.supers)]
        return []

    def _bound_by(self, tokens: Tokens) -> set[str]:
        """The names that these tokens seem to declare or assign."""
        binds_previous = (*_BINDS_PREVIOUS, "in") if "for" in tokens else _BINDS_PREVIOUS
        bound = set()
        for before, token, after in triples(tokens):
            if before == ".":
                continue
            if before in _BINDS_NEXT or after in binds_previous or self.site.is_name(before):
                bound.add(token)
        return bound

    @cached_property
    def _in_reach(self) -> set[str]:
        site, language = self.site, self.site.language
        names = {*site.variables, *site.outline.imports, *language.self_names, *language.builtins}
        names.update(unqualified(site.method_above))
        # A comprehension binds its names after it uses them.
        names.update(self._bound_by(unindented(site.method_below[:STATEMENT_REACH])))
        names.update(scope.name for scope in site.outline.scopes if scope.is_class)

        visible = [scope for scope in site.scopes if language.implicit_self or not scope.is_class]
        for scope in visible:
            names.update(scope.fields)
        names.update(method.name for method in site.siblings if method.scope in visible)
        if language.name == "python" and not site.outline.wildcards:
            return names

        # Inherited members and the rest of the package need no declaration here: trust the file's own use.
        in_use = set(unqualified(site.above + site.below, language.idioms.dots)) - self.declared_later
        own_members = self.members_of(language.idioms.this).keys()
        return names | (in_use | own_members if language.implicit_self else in_use - own_members)
