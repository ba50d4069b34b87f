"""The change that is judged. Every source of warnings asks this, so its files are read and diffed once."""

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from ctxrepair.check.sides import only_moved, own_edits
from ctxrepair.index.changes import Edit
from ctxrepair.index.index import Index
from ctxrepair.index.project import Project
from ctxrepair.index.texts import ChangedFile, Texts, changed_files
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.repo.state import unpushed_commits
from ctxrepair.syntax.languages import language_in
from ctxrepair.text import Unreadable

if TYPE_CHECKING:
    from ctxrepair.index.outlines import ChangedOutlines
    from ctxrepair.syntax.parse import Parsed


class Change:
    def __init__(self, project: Project, old: Snapshot, new: Snapshot, uncommitted: bool = False) -> None:
        self.project = project
        self.old = old
        self.new = new
        self.uncommitted = uncommitted
        self.old_texts = Texts(old)
        self.new_texts = Texts(new)

    def side_with(self, path: str) -> Snapshot:
        """The one after the change, unless the change removed the file."""
        return self.new if path in self.new.blobs else self.old

    @cached_property
    def paths(self) -> list[str]:
        """Of every file that was added, removed or edited, whatever its role."""
        return self.old.changed_paths(self.new)

    @cached_property
    def files(self) -> dict[str, ChangedFile]:
        """Those of `paths` that are text. A file that moved is one removed and one added."""
        return changed_files(self.old_texts, self.new_texts, self.paths)

    @cached_property
    def moved_paths(self) -> set[str]:
        """Both names of each file that was only moved or copied."""
        return only_moved(self.old, self.new)

    @cached_property
    def method_edits(self) -> list[Edit] | None:
        """In the code that results may come from. None if too many files have some."""
        return own_edits(self.project, self.old, self.new)

    @cached_property
    def outlines(self) -> "list[ChangedOutlines]":
        """Of every source file that differs, whatever its role."""
        from ctxrepair.index.outlines import changed_outlines

        return list(changed_outlines(self.old, self.new, self.files))

    def parsed(self, path: str) -> "Parsed | None":
        """Any source file after the change. None if it cannot be read."""
        from ctxrepair.index.outlines import parse_lines

        language, lines = language_in(self.new, path), self.new_texts.lines(path)
        with suppress(Unreadable):
            return parse_lines(language, lines) if language and lines else None
        return None

    @cached_property
    def old_index(self) -> Index:
        return self.project.index(self.old)

    @cached_property
    def new_index(self) -> Index:
        """It is not in the cache yet, so the hook asks for it only when it must."""
        return self.project.index(self.new)

    @cached_property
    def working_tree(self) -> Snapshot:
        """For what the user has done since. It is no side of the change, unless that is being judged."""
        return self.project.snapshot()

    @cached_property
    def earlier_commits(self) -> list[str]:
        """The unpushed commits that an uncommitted change goes on from. What they did counts as done."""
        if not self.uncommitted or not self.old.commit:
            return []
        return unpushed_commits(self.project.repo, self.old.commit)
