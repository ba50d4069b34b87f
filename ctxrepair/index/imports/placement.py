"""All that a file's rows depend on besides its path and its content."""

from dataclasses import dataclass
from typing import NamedTuple

from ctxrepair.syntax.language import dotted

TENTATIVE = "?"  # before a module's name or a key: what is found there is only a guess


class Rewrite(NamedTuple):
    """Modules whose names start with `prefix` may really start with `target`."""

    prefix: str
    target: str
    exact: bool = False  # it applies to that very module, and to none below it

    def apply(self, module: str) -> str | None:
        if module == self.prefix:
            return self.target
        if self.exact or not module.startswith(self.prefix):
            return None
        rest = module.removeprefix(self.prefix)
        if self.prefix[-1:].isalnum() and not rest.startswith("."):  # `app` is no prefix of `apple`
            return None
        return dotted(self.target, rest.lstrip("."))


@dataclass(frozen=True)
class Placement:
    modules: tuple[str, ...] = ()  # what others import it as; if empty, whatever its path suggests
    rewrites: tuple[Rewrite, ...] = ()  # the likeliest first

    def candidates(self, module: str) -> list[str]:
        """The modules that an import may mean, in the order in which to try them."""
        found = [rewrite.apply(module) for rewrite in self.rewrites] + [module]
        distinct = dict.fromkeys(name for name in found if name is not None)
        return sorted(distinct, key=lambda name: name.startswith(TENTATIVE))
