"""Times the compiling of each language's tree-sitter query, which the hook pays on every commit.

python -m benchmarks.grammars
"""

import statistics
import time

from benchmarks.tables import markdown_table
from ctxrepair.syntax.languages import EXTENSIONS, language_named
from ctxrepair.syntax.matches import compiled_query

RUNS = 5


def milliseconds(language: str, with_references: bool) -> int:
    seconds = []
    for _ in range(RUNS):
        compiled_query.cache_clear()
        started = time.process_time()
        compiled_query(language_named(language), with_references)
        seconds.append(time.process_time() - started)
    return round(1000 * statistics.median(seconds))


def main() -> None:
    definitions = [milliseconds(language, with_references=False) for language in EXTENSIONS]
    whole = [milliseconds(language, with_references=True) for language in EXTENSIONS]
    rows = [["Definitions", *definitions], ["Whole query", *whole]]
    print(markdown_table(["Milliseconds", *EXTENSIONS], rows))


if __name__ == "__main__":
    main()
