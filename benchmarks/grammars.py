"""Times the compiling of each language's tree-sitter query, which the hook pays on every commit.

python -m benchmarks.grammars
"""

import statistics
import time

from benchmarks.tables import markdown_table
from ctxrepair.syntax.languages import EXTENSIONS, language_named
from ctxrepair.syntax.matches import Part, compiled_query

RUNS = 5


def milliseconds(language: str, part: Part) -> int:
    seconds = []
    for _ in range(RUNS):
        compiled_query.cache_clear()
        started = time.process_time()
        compiled_query(language_named(language), part)
        seconds.append(time.process_time() - started)
    return round(1000 * statistics.median(seconds))


def main() -> None:
    definitions = [milliseconds(language, Part.DEFINITIONS) for language in EXTENSIONS]
    references = [milliseconds(language, Part.REFERENCES) for language in EXTENSIONS]
    rows = [["Definitions", *definitions], ["References", *references]]
    print(markdown_table(["Milliseconds", *EXTENSIONS], rows))


if __name__ == "__main__":
    main()
