"""What a query is about: the targets that the user named, or those that a change holds."""

from typing import NamedTuple

from ctxrepair.feedback import notice
from ctxrepair.impact.lists.target_file import TargetFile, named_targets
from ctxrepair.index.excerpts import Excerpts
from ctxrepair.index.places import Place
from ctxrepair.index.targets import Targets
from ctxrepair.syntax.languages import language_in

MOST_FILES = 40  # with targets, that the lists are ranked for; each costs a pass over the project's words


class Subject(NamedTuple):
    targets: Targets
    excerpts: Excerpts
    files: list[TargetFile]  # with those where a change only removed something

    @property
    def largest_files(self) -> list[TargetFile]:
        if len(self.files) <= MOST_FILES:
            return self.files
        notice(f"the lists are ranked for the {MOST_FILES} largest of {len(self.files):,} files")
        return sorted(self.files, key=lambda file: -len(file.words))[:MOST_FILES]


def named_subject(targets: Targets) -> Subject:
    excerpts = Excerpts(targets.index)
    index, texts = targets.index, excerpts.texts
    by_path = places_by_path(targets)
    texts.prepare(by_path)
    files = []
    for path, places in by_path.items():
        files.append(named_targets(language_in(index.snapshot, path), texts.lines(path) or (), places))
    return Subject(targets, excerpts, files)


def places_by_path(targets: Targets) -> dict[str, list[Place]]:
    by_path: dict[str, list[Place]] = {}
    for place in targets.places():
        by_path.setdefault(place.path, []).append(place)
    return by_path
