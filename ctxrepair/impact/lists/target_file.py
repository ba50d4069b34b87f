"""The targets as words, a file at a time: this is all that the lists know of them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ctxrepair.index.mentions import WORD
from ctxrepair.index.places import Place, PlaceKind, whole_file
from ctxrepair.index.texts import ChangedFile
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.lexer import find_tokens_between_comments
from ctxrepair.syntax.words import words

NEARBY_LINES = 3  # on each side of an edit, as a diff shows them
MOST_LINES = 2000  # read of one file's targets or edits; more words only blur the picture

_INSIDE_BLOCK_COMMENT = re.compile(r"\s*\*(\s|/|$)")


class TargetFile(NamedTuple):
    """A file with targets in it. For an edit, `words` are those of the changed lines, old and new."""

    path: str
    language: Language | None
    targets: tuple[Place, ...]  # at least one: the file itself, if nothing in it has a name
    names: frozenset[str]  # of its targets, and of what the edit removed
    owners: frozenset[str]  # the file's own name, and the classes of its targets
    words: frozenset[str]
    lines: Sequence[str]  # of the targets, or those that an edit replaced and those around it
    old_lines: Sequence[str]  # the whole file, before any edit
    edit: ChangedFile | None = None
    removed: frozenset[str] = frozenset()  # words that only the old lines have
    added: frozenset[str] = frozenset()
    nearby: frozenset[str] = frozenset()

    def target_named(self, names: Iterable[str]) -> Place:
        """The target with the earliest of these names, or else the first of all."""
        for name in names:
            for target in self.targets:
                if target.name == name:
                    return target
        return self.targets[0]


def named_targets(language: Language | None, lines: Sequence[str], targets: Sequence[Place]) -> TargetFile:
    """Targets of one file that the user named."""
    path = targets[0].path
    text: list[str] = []
    for target in targets:
        text += lines if target.kind == PlaceKind.FILE else lines[target.line - 1 : target.end_line]
    names, owners = _names_and_owners(path, targets)
    return TargetFile(path, language, tuple(targets), names, owners, words_in(language, text), text, lines)


def edited_targets(
    language: Language | None, edit: ChangedFile, targets: Sequence[Place], gone: Iterable[str] = ()
) -> TargetFile:
    """`gone` names the methods and declarations that the edit removed."""
    old, new, nearby = lines_of_edit(edit)
    old_words, new_words = words_in(language, old), words_in(language, new)
    names, owners = _names_and_owners(edit.path, targets)
    return TargetFile(
        path=edit.path,
        language=language,
        targets=tuple(targets) or (whole_file(edit.path),),
        names=names.union(gone),
        owners=owners,
        words=old_words | new_words,
        lines=old + nearby,
        old_lines=edit.old_lines,
        edit=edit,
        removed=old_words - new_words,
        added=new_words - old_words,
        nearby=words_in(language, nearby),
    )


def lines_of_edit(edit: ChangedFile) -> tuple[list[str], list[str], list[str]]:
    """The old lines, the new ones, and those around them."""
    old: list[str] = []
    new: list[str] = []
    nearby: list[str] = []
    for hunk in edit.hunks:
        old += edit.old_lines[hunk.old_start - 1 : hunk.old_start - 1 + hunk.old_count]
        start = hunk.new_start - 1 if hunk.new_count else hunk.new_start
        stop = start + hunk.new_count
        new += edit.new_lines[start:stop]
        nearby += edit.new_lines[max(start - NEARBY_LINES, 0) : start]
        nearby += edit.new_lines[stop : stop + NEARBY_LINES]
    return old, new, nearby


def lines_with(word: str, lines: Sequence[str]) -> Iterator[int]:
    """The numbers of the lines that hold it as a whole word."""
    for number, line in enumerate(lines, 1):
        if word in line and set(WORD.findall(line)).issuperset(WORD.findall(word)):
            yield number


def words_in(language: Language | None, lines: Sequence[str]) -> frozenset[str]:
    """Of code: its names and the words of its literals, but neither keywords nor comments."""
    if language is None:
        return frozenset(WORD.findall("\n".join(lines[:MOST_LINES])))
    code = " ".join(code_tokens(language, lines[:MOST_LINES]))
    return frozenset(WORD.findall(code)).difference(language.keywords, language.self_names)


def code_tokens(language: Language, lines: Iterable[str]) -> list[str]:
    """The lines may start inside a comment."""
    code = "\n".join(line for line in lines if not _INSIDE_BLOCK_COMMENT.match(line))
    return [match[0] for match in find_tokens_between_comments(language, code)]


def is_compound(word: str) -> bool:
    """Such as `maxSize` or `MAX_SIZE`, which no prose holds by chance."""
    return len(words(word)) > 1


def stem_of(path: str) -> str:
    """What a file goes by: its name without extensions, or its folder's if the name is only a convention."""
    folder, _, name = path.rpartition("/")
    stem = name.lstrip(".").partition(".")[0]
    if stem in ("index", "mod", "__init__") and folder:
        return folder.rpartition("/")[2]
    return stem


def _names_and_owners(path: str, targets: Sequence[Place]) -> tuple[frozenset[str], frozenset[str]]:
    names = set()
    owners = set(WORD.findall(stem_of(path)))
    for target in targets:
        if target.kind in (PlaceKind.METHOD, PlaceKind.DECLARATION):
            names.update(WORD.findall(target.name))
            owners.update(WORD.findall(target.short.partition("(")[0])[:-1])
    return frozenset(names), frozenset(owners)
