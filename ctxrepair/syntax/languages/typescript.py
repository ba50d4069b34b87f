from dataclasses import replace

from ctxrepair.syntax.languages import javascript
from ctxrepair.syntax.languages.typescript_context import expected_type

LANGUAGE = replace(
    javascript.LANGUAGE,
    name="typescript",
    grammar="tree_sitter_typescript.language_typescript",
    more_queries=("typescript.scm",),
    expected_type=expected_type,
    prefixes=("decorator",),
)
