"""The supported languages. Each is a spec and a query file in this folder, loaded only when met."""

from functools import cache
from importlib import import_module

from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.shebang import may_be_script, script_language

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


def language_of(path: str, content: bytes = b"") -> Language | None:
    """By its extension, or for a script without one, by the `#!` line of its content."""
    _, dot, extension = path.rpartition(".")
    if dot and (name := _NAMES.get(extension.lower())):
        return language_named(name)
    if content and may_be_script(path) and (name := script_language(content)):
        return language_named(name)
    return None


def language_in(snapshot: Snapshot, path: str) -> Language | None:
    """The full answer, without reading the file: a snapshot knows its scripts and `linguist-language`."""
    if path not in snapshot.languages:
        return language_of(path)
    name = snapshot.languages[path]
    return language_named(name) if name else None
