"""What each language's standard library offers, as `standard.txt` lists it."""

from functools import cache
from pathlib import Path

from ctxrepair.fix.symptoms.sections import read_rows
from ctxrepair.syntax.language import Import, Language


def is_standard(language: Language, name: str) -> bool:
    """Whether a patch that uses this name is given its import from the standard library."""
    return name in standard_imports(language)


@cache
def standard_imports(language: Language) -> dict[str, Import]:
    """By the name that each brings in. Modules are spelt as the language spells them."""
    dialect = "javascript" if language.family == "ecmascript" else language.name
    imports = {}
    for heading, (module, names) in read_rows(Path(__file__).with_name("standard.txt")):
        if dialect not in heading.split(", "):
            continue
        for name in names.split():
            if module == "modules":
                local = name.rpartition("/")[2]
                imports[local] = Import(local, name)
            else:
                imports[name] = Import(name, module, name)
    return imports
