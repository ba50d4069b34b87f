"""The supported languages. Each is a spec and a query file in this folder, loaded only when met."""

import re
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
    "vue": ("vue",),
    "svelte": ("svelte",),
    "notebook": ("ipynb",),
}
_NAMES = {extension: name for name, extensions in EXTENSIONS.items() for extension in extensions}

# What Linguist and the kernels of notebooks call them, besides their names and extensions.
_ALIASES = {
    "c#": "csharp",
    "c++": "cpp",
    "cuda": "cpp",
    "golang": "go",
    "ipython": "python",
    "jupyter": "notebook",
    "node": "javascript",
    "starlark": "python",
}
# Linguist's names for what is no program, and the extensions of such files.
_NOT_CODE = re.compile(
    "csv|html?|json|less|markdown|md|rst|s?css|sh|sql|svg|text|toml|txt|xml|ya?ml", re.IGNORECASE
)
_RICHER_DIALECTS = (("c", "cpp"), ("javascript", "typescript"), ("javascript", "tsx"), ("typescript", "tsx"))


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


def language_called(title: str) -> str:
    """Our name for a language that others write as `C++17` or `Jupyter Notebook`; "" if it is unsupported."""
    word = re.split(r"[\d\s-]", title.lower())[0]
    if word in EXTENSIONS:
        return word
    return _ALIASES.get(word) or _NAMES.get(word, "")


def labelled_language(path: str, title: str) -> str | None:
    """The name that `linguist-language` gives a file: "" if it is not source, None if nothing changes.

    Many projects mislabel files to tilt GitHub's statistics, so a label cannot contradict an extension.
    """
    if _NOT_CODE.fullmatch(title):
        return ""
    name = language_called(title)
    if not name or _NOT_CODE.fullmatch(path.rpartition(".")[2]):
        return None
    usual = language_of(path)
    if usual is None or (usual.name, name) in _RICHER_DIALECTS:
        return name
    return None


def language_in(snapshot: Snapshot, path: str) -> Language | None:
    """The full answer, without reading the file: a snapshot knows its scripts and `linguist-language`."""
    if path not in snapshot.languages:
        return language_of(path)
    name = snapshot.languages[path]
    return language_named(name) if name else None
