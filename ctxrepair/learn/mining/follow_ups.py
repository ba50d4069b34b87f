"""Real omissions: commits whose message admits that an earlier one left something out.

Only messages, authors and times pair them, so some pairs are wrong. They still show what people forget.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctxrepair.repo import log
from ctxrepair.repo.git import Repository
from ctxrepair.repo.log import Commit

HOUR = 3600
MOST_COMMITS_BETWEEN = 300
MOST_COMMITS_SINCE_OWN = 10  # other people's, between an author's commit and their next

_ADMITS = re.compile(
    r"\b(forgot|forgetting|missed|left.?overs?|follow.?up|overlook|oversight|omitted|left (out|behind)"
    r"|oops|whoops|should have|(previous|last|prior|earlier) (commit|change|patch|check.?in))",
    re.IGNORECASE,
)
# In a subject, these admit it only if they come soon after the author's last commit.
_HINTS = re.compile(
    r"\b(missing|also|as well|too$|remaining|one more|another|stale|no longer|now.unused|unused|obsolete"
    r"|to match|accordingly|fix(es|ed)? (the )?(build|compil\w+|tests?)\b)",
    re.IGNORECASE,
)
_COMMIT_ID = re.compile(r"\b[0-9a-f]{7,64}\b")
_PULL_REQUEST = re.compile(r"#\d+\b")
_OWN_PULL_REQUEST = re.compile(r".*\((#\d+)\)$", re.MULTILINE)


class FollowUp(NamedTuple):
    original: Commit
    completion: Commit
    admitted: bool  # in so many words; otherwise the message only hints at it


def find_follow_ups(repo: Repository, commits: list[Commit]) -> Iterator[FollowUp]:
    """`commits` come newest first, and so do the pairs."""
    ids = [commit.id for commit in commits]
    messages, authors = log.messages(repo, ids), log.authors(repo, ids)
    ages_by_name = {}
    for age, commit in enumerate(commits):
        ages_by_name[commit.id[:7]] = age
        if own := _OWN_PULL_REQUEST.match(messages[commit.id]):
            ages_by_name[own[1]] = age

    for age, commit in enumerate(commits):
        message = messages[commit.id]
        subject = message.partition("\n")[0]
        if "revert" in subject.lower() or not (_ADMITS.search(message) or _HINTS.search(subject)):
            continue
        original = _named_commit(message, age, ages_by_name, commits)
        if not original and _ADMITS.search(subject):
            original = _own_last_commit(commits[age : age + MOST_COMMITS_SINCE_OWN + 2], authors, 48 * HOUR)
        if not original and _HINTS.search(subject):
            original = _own_last_commit(commits[age : age + 2], authors, HOUR)
        if original and not messages[original.id].startswith(subject):  # or else it was only applied twice
            yield FollowUp(original, commit, bool(_ADMITS.search(message)))


def _named_commit(
    message: str, age: int, ages_by_name: dict[str, int], commits: list[Commit]
) -> Commit | None:
    names = [commit_id[:7] for commit_id in _COMMIT_ID.findall(message)] + _PULL_REQUEST.findall(message)
    for name in names:
        if age < ages_by_name.get(name, age) <= age + MOST_COMMITS_BETWEEN:
            return commits[ages_by_name[name]]
    return None


def _own_last_commit(commits: list[Commit], authors: dict[str, str], seconds: int) -> Commit | None:
    """Of the author of the first commit, if it is at most so much older."""
    later = commits[0]
    for commit in commits[1:]:
        if authors[commit.id] == authors[later.id]:
            return commit if later.time - commit.time <= seconds else None
    return None
