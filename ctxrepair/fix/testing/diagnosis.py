"""Telling a failure that a fix could mend from a broken command, a slow suite or an editable install."""

import re

from ctxrepair.errors import CtxError
from ctxrepair.fix.testing.processes import Run

SHELL_CANNOT_RUN = (126, 127)

# The probe is a run with this in place of a source file. No compiler accepts it, and each quotes it.
MARK = "ctx_probe_of_the_scratch_copy"
UNPARSABLE = f") {MARK} ]\n".encode()


def _any_line(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"^(?:{pattern})" for pattern in patterns), re.MULTILINE)


# What test runners say, in their own words, when the command is at fault.
MISUSED = _any_line(
    r"ERROR: (usage: |Wrong expression passed to)",  # pytest
    r"\S*(python|pypy)[\d.]*: (can't open file|No module named) ",
    r"npm (ERR!|error) Missing script",
    r"g?make: \*\*\* (No rule to make target \S+\.  Stop|No targets specified)",
    r"\[ERROR\] Unknown lifecycle phase",  # Maven
    r"Task '.*' not found in ",  # Gradle
)
NO_SUCH_TEST = _any_line(
    r"ERROR: (file or directory not found|not found): ",  # pytest
    r"=* ?(no tests ran|(\d+ skipped, )?\d+ deselected(, \d+ warnings?)?) in \d",
    r"NO TESTS RAN",  # unittest
    r"(Error: )?No test(s| files) found",  # Jest, Vitest, Mocha
    r"Could not find '.*'$",  # node --test
    r"\[ERROR\] .*No tests (matching pattern|were executed)",  # Maven
    r" *> No tests found for given includes",  # Gradle
    r"error: no test target named",  # Cargo
)
# unittest reports a name that it cannot find as a failed test.
UNITTEST_NO_SUCH_TEST = _any_line(
    r"ERROR: \w+ \(unittest\.loader\._FailedTest.*\n-+\nAttributeError: ",
    r"ImportError: Failed to import test module: (\w+)\nTraceback.*\n"
    r" +File .*unittest/loader\.py.*\n(    .*\n)*ModuleNotFoundError: No module named '([\w.]+\.)?\1'",
)
SHELL_LACKS = re.compile(r"^/bin/sh: (?:line )?(?:\d+: )?([^\s/]+): (?:command )?not found", re.MULTILINE)
SHELL_SYNTAX = re.compile(r"/bin/sh: (-c: )?(line )?\d+: ([Ss]yntax error|unexpected EOF)")

# A test ran, or the code would not load. Any of the words above may then be part of what the code printed.
CODE_FAILED = re.compile(
    r"\b[1-9]\d* (failed|failing|errors?)\b|^Traceback |Assertion|^(FAIL|not ok|--- FAIL)|panicked at"
    r"|^E   |ERROR collecting|Failures: [1-9]",
    re.MULTILINE,
)
# Any program may say this, the one under test too.
COMPLAINT = re.compile(
    r"^(error: )?usage:|(unknown|unrecognized|invalid|illegal|bad|unexpected) (option|argument|command|flag)"
    r"|: (command )?not found$|: No such file or directory$|can't cd to",
    re.MULTILINE | re.IGNORECASE,
)


def check_first_run(command: str, first: Run) -> None:
    """Refuse a command whose first run shows, beyond doubt, that no fix could make a difference."""
    if first.passed:
        message = f"`{command}` passes already; give --test a command that fails because of the bug"
        raise CtxError(message, details=first.tail())
    if first.hung:
        return
    output = first.plain_output()
    missing = SHELL_LACKS.search(output)
    if SHELL_SYNTAX.match(output) or (missing and missing[1] in command and first.code in SHELL_CANNOT_RUN):
        raise broken_command(command, first)
    code_failed = CODE_FAILED.search(output)
    if MISUSED.search(output) and not code_failed:
        raise broken_command(command, first)
    if UNITTEST_NO_SUCH_TEST.search(output) or (NO_SUCH_TEST.search(output) and not code_failed):
        message = f"`{command}` found no test to run; check the test's name and path in --test"
        raise CtxError(message, details=first.tail())


def looks_broken(first: Run) -> bool:
    """Only a hint: the bug itself may cause a usage error, or leave a program unbuilt."""
    output = first.plain_output()
    complains = first.code in SHELL_CANNOT_RUN or COMPLAINT.search(output) is not None
    return complains and not CODE_FAILED.search(output)


def reads_the_copy(first: Run, probe: Run, original: str) -> bool:
    """Whether breaking the copy of the file `original` could have mattered to the command."""
    if MARK in probe.output or probe.code != first.code:
        return True
    if original in probe.output or probe.hung:
        return False
    # A silent command leaves no evidence either way.
    return probe.read_candidate or not probe.output.strip() or probe.gist() != first.gist()


def unread_copy(command: str, first: Run, path: str, original: str) -> CtxError:
    """Why the command does the same, whatever the copy of `path` holds."""
    if first.hung:
        return slow_suite(command, first)
    if looks_broken(first):
        return broken_command(command, first)
    cure = "make the command build and import from the current folder, as in `PYTHONPATH=src pytest`"
    if original in first.output:
        message = f"`{command}` does not read the copy of {path} but your own, as after an editable install"
        return CtxError(f"{message}; {cure}", details=first.tail())
    message = f"`{command}` fails in the same way when {path} is broken, so it does not read the copy"
    advice = "check that the command tests that file"
    if path.endswith(".py") and CODE_FAILED.search(first.plain_output()):
        advice += f"; after an editable install, {cure}"
    return CtxError(f"{message}; {advice}", details=first.tail())


def failure_without_place(command: str, first: Run, problem: CtxError) -> CtxError:
    """Why the first run's output led to no place. `problem` is what the search for one had to say."""
    if first.hung:
        return slow_suite(command, first)
    if looks_broken(first):
        return broken_command(command, first)
    return CtxError(problem.lines[0], details=[*problem.details, "Its output ends:", *first.tail()])


def broken_command(command: str, first: Run) -> CtxError:
    message = f"`{command}` could not be run (exit code {first.code}); correct the command of --test"
    return CtxError(message, details=first.tail())


def slow_suite(command: str, first: Run) -> CtxError:
    return CtxError(
        f"`{command}` is too slow: it had not finished after {first.seconds:.1f} seconds; "
        "name only the failing test, or raise --budget and --timeout",
        details=first.tail(),
    )
