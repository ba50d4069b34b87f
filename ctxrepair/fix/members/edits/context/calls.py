"""What is known of the methods that a candidate calls: their signatures, and how other code calls them."""

from collections.abc import Iterable, Sequence

from ctxrepair.fix.members.edits.context.brackets import Bracket, brackets_in
from ctxrepair.fix.members.edits.context.corpus import Corpus
from ctxrepair.fix.members.edits.context.declarations import Declaration
from ctxrepair.fix.members.edits.context.names import STATEMENT_REACH, KnownNames
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.syntax.language import Parameter
from ctxrepair.syntax.lexer import BREAK, Tokens

Signature = Sequence[Parameter]

CALLS_SAMPLED = 12  # of one callee, to see how many arguments it usually gets

_STARTS_UNPACKING = ("*", "**", ".")  # the last is the first token of `...`


class KnownCalls:
    def __init__(self, site: BugSite, names: KnownNames, corpus: Corpus) -> None:
        self.site = site
        self.names = names
        self.corpus = corpus
        # A call may start above the bug's lines, or end below them.
        self.lead = site.method_above[-STATEMENT_REACH:]
        self.tail = site.method_below[:STATEMENT_REACH]
        self._arities: dict[str, list[int]] = {}

    def label(self, argument: Tokens) -> str:
        """The name under which an argument is passed; empty for a positional one."""
        is_named = len(argument) > 1 and argument[1] == self.site.language.idioms.named_argument
        return argument[0] if is_named else ""

    def fitting(self, signatures: list[Signature], arguments: list[Tokens]) -> list[Signature]:
        return [signature for signature in signatures if self._fits(signature, arguments)]

    def _fits(self, parameters: Signature, arguments: list[Tokens]) -> bool:
        labels = set(map(self.label, arguments)) - {""}
        positional = len(arguments) - len(labels)
        remaining = parameters[positional:]
        for parameter in remaining:
            if not (parameter.optional or parameter.variadic or parameter.name in labels):
                return False
        if any(parameter.variadic for parameter in parameters):
            return True
        return len(arguments) <= len(parameters) and labels <= {parameter.name for parameter in remaining}

    def count_unfit(self, candidate: Tokens) -> int:
        """The calls whose arguments fit no signature of the method that they surely go to."""
        tokens = (BREAK, BREAK, *self.lead, *candidate, *self.tail)
        count = 0
        for bracket in brackets_in(tokens, self.site.language.keywords):
            if tokens[bracket.open - 2] == "def":
                continue
            arguments = bracket.item_tokens(tokens)
            signatures = checkable_signatures(self.sure_callees(tokens, bracket), arguments)
            if signatures and not self.fitting(signatures, arguments):
                count += 1
        return count

    def usual_arities(self, callee: str) -> list[int]:
        """How many arguments some other calls of this name have."""
        if callee not in self._arities:
            arities = []
            for at in self.corpus.positions_after((callee, "("))[:CALLS_SAMPLED]:
                from_opening = self.corpus.stream[at - 1 : at + STATEMENT_REACH]
                for bracket in brackets_in(from_opening, self.site.language.keywords):
                    if bracket.open == 0:
                        arities.append(len(bracket.items))
                        break
            self._arities[callee] = arities
        return self._arities[callee]

    def sure_callees(self, tokens: Tokens, call: Bracket) -> list[Declaration]:
        """The declarations of the called name in the classes that the call must go to."""
        site = self.site
        declarations = self.names.declarations_of(call.callee)
        if not declarations:
            return []
        enclosing = [scope.name for scope in site.scopes]
        if tokens[call.open - 2] in site.language.idioms.dots:
            receiver = tokens[call.open - 3]
            if receiver in site.language.self_names:
                owners = enclosing[:1]
            elif tokens[call.open - 4] in site.language.idioms.dots:
                return []  # a member of something else, whatever variable has its name
            elif receiver_type := site.type_of(receiver):
                owners = [receiver_type]
            else:
                return []
        elif site.language.implicit_self:
            owners = [call.callee, *enclosing]  # a constructor, or a method of an enclosing class
        else:
            owners = [call.callee, ""]  # a constructor, or a function of the top level
        lineage = self.names.with_supertypes(owners)
        return [declaration for declaration in declarations if declaration.owner in lineage]


def checkable_signatures(declarations: Iterable[Declaration], arguments: list[Tokens]) -> list[Signature]:
    """The parameters of each method. None can be checked against arguments that are unpacked."""
    if any(argument[0] in _STARTS_UNPACKING for argument in arguments):
        return []
    return [declaration.parameters for declaration in declarations if declaration.parameters is not None]
