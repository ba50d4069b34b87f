"""The supported languages. Each is a spec and a query file in this folder, loaded only when met."""

from functools import cache
from importlib import import_module

from ctxrepair.syntax.language import Language

# Name -> extensions. The module of that name defines `LANGUAGE`.
EXTENSIONS = {
    "java": ("java",),
    "python": ("py", "pyw"),
    "javascript": ("js", "jsx", "mjs", "cjs"),
    "typescript": ("ts", "mts", "cts"),
    "tsx": ("tsx",),
    "go": ("go",),
    "rust": ("rs",),
    "c": ("c",),
    "cpp": ("cc", "cpp", "cxx", "h", "hh", "hpp", "hxx", "inl", "ipp"),  # this grammar reads C's headers too
    "csharp": ("cs",),
    "kotlin": ("kt", "kts"),
}
_NAMES = {extension: name for name, extensions in EXTENSIONS.items() for extension in extensions}


@cache
def language_named(name: str) -> Language:
    language: Language = import_module(f"{__name__}.{name}").LANGUAGE
    return language


def language_of(path: str) -> Language | None:
    _, dot, extension = path.rpartition(".")
    name = _NAMES.get(extension.lower())
    return language_named(name) if dot and name else None
