from dataclasses import replace

from ctxrepair.syntax.languages import typescript

LANGUAGE = replace(
    typescript.LANGUAGE,
    name="tsx",
    grammar="tree_sitter_typescript.language_tsx",
    more_queries=("typescript.scm", "jsx.scm"),
)
