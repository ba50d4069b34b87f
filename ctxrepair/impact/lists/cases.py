"""Recognising tests by their text. Parsing them would take longer than the rest of a query."""

import re
from collections.abc import Sequence

# Tests in languages that are not parsed here, such as the shell scripts that test a C program.
SCRIPT_SUFFIXES = (
    ".sh", ".bash", ".bats", ".t", ".test", ".pl", ".rb", ".php", ".lua", ".tcl", ".feature", ".groovy",
    ".scala", ".swift", ".dart", ".ex", ".exs", ".fs", ".ps1",
)  # fmt: skip

# Each alternative is how some frameworks start a test. Where none of its groups names the test, the first
# name before a bracket does, on that line or a later one.
_TEST_START = r"""(?x) \s* (?:
      (?:async\ )? def\ (test\w*)
    | func\ (?:\([^()]*\)\ )? ((?:Test|Example|Fuzz)\w*)
    | (?:(?:public|static)\ )* (?:void|int)\ (test\w*) \s*\(
    | (?:it|test|specify|QUnit\.test|Deno\.test) (?:\.\w+)* \(\s* ["'`] ([^"'`]*)
    | (?:\w*_)? (?:TEST|SCENARIO)\w* \(\s* (?:\w+,\s*(?=\w))? "? ([\w ]+)
    | @\w*(?:Test|Theory)\b | \[(?:Test|TestCase|TestMethod|Fact|Theory)\b | \#\[(?:\w+::)*(?:rs)?test\b
)"""
_DECLARED_NAME = r"(?<![@\[\w])(\w+|`[^`]+`)\s*\("
_NAMED_AS_TEST = r"(^test_.*\.py|_test\.\w+|[.-](test|spec)\.\w+|^(?!Abstract|Base)\w+(Tests?|Spec|IT)\.\w+)$"
_NEVER_RUN = r"(^|/)(test[-_]?data|_*(fixtures?|mocks|snapshots)_*|resources)/|(^|/)conftest\.py$|\.(h|hpp)$"
_HELPER = r"(?i)(^|[/_.-])(helpers?|utils?|common|support|lib|mod|runner|setup)[/.]"
_INLINE_TESTS = ("#[cfg(test)", "#[cfg(all(test")

MOST_LINES_IN_TEST = 300  # how far above a line its test is looked for
MOST_ANNOTATION_LINES = 10  # between the mark of a test and its name


def case_around(lines: Sequence[str], line: int) -> str | None:
    """The name of the test that a line is in: the nearest above, if no block has ended in between."""
    starts_test = re.compile(_TEST_START).match
    for number in range(line - 1, max(line - MOST_LINES_IN_TEST, -1), -1):
        if start := starts_test(lines[number]):
            if _block_ends_in(lines[number:line]):
                return None
            if start.lastindex:
                return start[start.lastindex]
            return _declared_name(lines[number : number + MOST_ANNOTATION_LINES])
    return None


def is_runnable(path: str, lines: Sequence[str]) -> bool:
    """Whether a runner can be given this test file: it is no helper, fixture or base class."""
    if not lines or re.search(_NEVER_RUN, path):
        return False
    if re.search(_NAMED_AS_TEST, path.rpartition("/")[2]):
        return True
    if any(map(re.compile(_TEST_START).match, lines)):
        return True
    # Such tests have no mark, or one that a project's own macro hides.
    is_program = path.endswith((*SCRIPT_SUFFIXES, ".rs")) or any(
        line.startswith("int main") for line in lines
    )
    return is_program and not re.search(_HELPER, path)


def start_of_inline_tests(path: str, lines: Sequence[str]) -> int:
    """How many lines come before the module of tests with which a Rust file ends: all, if it has none."""
    if path.endswith(".rs"):
        for number, line in enumerate(lines[:-1]):
            if line.startswith(_INLINE_TESTS) and re.match(r"(pub\S* )?mod \w+ \{", lines[number + 1]):
                return number
    return len(lines)


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def _block_ends_in(lines: Sequence[str]) -> bool:
    """Whether code comes back to the first line's indentation, after the body that this line starts."""
    in_body = False
    for line in lines:
        if not line.strip():
            continue
        if _indentation(line) > _indentation(lines[0]):
            in_body = True
        elif in_body and not line.lstrip().startswith((")", "{")):  # which go on with a long signature
            return True
    return False


def _declared_name(lines: Sequence[str]) -> str | None:
    for line in lines:
        without_annotations = re.sub(r"@[\w.]+(\(.*?\))?|#?\[.*\]", "", line)
        if name := re.search(_DECLARED_NAME, without_annotations):
            return name[1].strip("`")
    return None
