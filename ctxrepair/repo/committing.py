"""The `git commit` that is running this program as its hook."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ctxrepair.repo.git import Repository

# Options whose value may be the next word, which must then not be read as an option.
_GIT_OPTIONS_WITH_VALUE = (
    "-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--super-prefix", "--attr-source",
)  # fmt: skip
_COMMIT_OPTIONS_WITH_VALUE = (
    "--author", "--cleanup", "--date", "--file", "--fixup", "--inter-hunk-context", "--message",
    "--pathspec-from-file", "--reedit-message", "--reuse-message", "--squash", "--template", "--trailer",
    "--unified",
)  # fmt: skip
_LETTERS_WITH_VALUE = "CFUcmt"
_LETTERS_WITH_ATTACHED_VALUE = "Su"


def inside_commit() -> bool:
    """Git names the index to every hook of a commit, and hook managers pass that on."""
    return "GIT_INDEX_FILE" in os.environ


def is_amend(repo: Repository) -> bool:
    """Git does not tell a pre-commit hook, so this reads the command line of the commit itself."""
    if not inside_commit():
        return False
    import psutil

    # An alias needs no care: Git runs what it stands for as a process of its own.
    with suppress(psutil.Error):
        for process in psutil.Process().parents():
            arguments = _commit_arguments(process.cmdline())
            if arguments is not None:
                return Path(process.cwd()) == repo.root and _asks_to_amend(arguments)
    return False


def _commit_arguments(command_line: Sequence[str]) -> list[str] | None:
    """What follows `git commit`; None for any other command."""
    words = iter(command_line)
    program = Path(next(words, "")).stem
    if program == "git-commit":
        return list(words)
    if program != "git":
        return None
    for word in words:
        if word in _GIT_OPTIONS_WITH_VALUE:
            next(words, None)
        elif not word.startswith("-"):
            return list(words) if word == "commit" else None
    return None


def _asks_to_amend(arguments: Sequence[str]) -> bool:
    """Git accepts any unambiguous start of a long option, and the last mention wins."""
    amend = False
    for option in _long_options(arguments):
        if "--amend".startswith(option):
            amend = True
        elif "--no-amend".startswith(option):
            amend = False
    return amend


def _long_options(arguments: Sequence[str]) -> Iterator[str]:
    words = iter(arguments)
    for word in words:
        if word in ("--", "--end-of-options"):
            return
        if _takes_next_word(word):
            next(words, None)
        elif word.startswith("--"):
            yield word


def _takes_next_word(word: str) -> bool:
    if word.startswith("--"):
        return any(option.startswith(word) for option in _COMMIT_OPTIONS_WITH_VALUE)
    if word.startswith("-"):
        for position, letter in enumerate(word):
            if letter in _LETTERS_WITH_VALUE + _LETTERS_WITH_ATTACHED_VALUE:
                return letter in _LETTERS_WITH_VALUE and position == len(word) - 1
    return False
