from dataclasses import replace

from ctxrepair.syntax.languages import javascript

LANGUAGE = replace(
    javascript.LANGUAGE,
    name="typescript",
    grammar="tree_sitter_typescript.language_typescript",
    more_queries=("typescript.scm",),
    prefixes=("decorator",),
)
