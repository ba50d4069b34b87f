"""The methods and the declarations that the targets' text points to, each with its best chance."""

from typing import NamedTuple

from ctxrepair.impact.lists.declarations import DeclarationLinks
from ctxrepair.impact.lists.model import ListsModel, chances
from ctxrepair.impact.lists.target_uses import NO_USES, TargetUse, find_target_uses
from ctxrepair.impact.lists.users import TextLinks
from ctxrepair.impact.reasons import Reason, ReasonKind
from ctxrepair.impact.report import Result
from ctxrepair.impact.subjects import Subject
from ctxrepair.impact.wording import result_of
from ctxrepair.index.companions import companions_of
from ctxrepair.index.history import History
from ctxrepair.index.places import Place
from ctxrepair.index.project import Project
from ctxrepair.index.texts import Texts


class LinkedMethod(NamedTuple):
    method: int
    chance: float
    target: Place
    use: TargetUse | None
    links: TextLinks

    def text_reasons(self, texts: Texts) -> list[Reason]:
        return list(self.links.reasons(self.method, texts))

    def reasons(self, texts: Texts) -> list[Reason]:
        if not self.use:
            return self.text_reasons(texts) or [Reason(ReasonKind.SIMILAR_WORDS)]
        others = [reason for reason in self.text_reasons(texts) if reason.names != (self.target.name,)]
        return [self.use.reason, *others]


class LinkedDeclaration(NamedTuple):
    declaration: int
    path: str
    score: float
    use: TargetUse | None
    links: DeclarationLinks


class Links:
    def __init__(self, project: Project, subject: Subject, history: History, model: ListsModel) -> None:
        self._targets = subject.targets
        self._index = subject.targets.index
        self._project = project
        self._model = model
        self._files = subject.largest_files
        self._uses = find_target_uses(project, subject.targets, subject.excerpts.texts)
        self._companions = {file.path: companions_of(history, [file.path]) for file in self._files}

    def methods(self) -> dict[int, LinkedMethod]:
        best: dict[int, LinkedMethod] = {}
        for file in self._files:
            uses = self._uses.get(file.path, NO_USES).methods
            links = TextLinks(self._index, file, uses)
            if not len(links.methods):
                continue
            scores = chances(self._model.users, links.features(self._companions[file.path]))
            for method, chance in zip(links.methods.tolist(), scores.tolist(), strict=True):
                if method not in best or chance > best[method].chance:
                    use = uses.get(method)
                    target = use.target if use else file.targets[0]
                    best[method] = LinkedMethod(method, chance, target, use, links)
        return best

    def declarations(self) -> list[LinkedDeclaration]:
        """Best first, and only from the files that results may come from."""
        index = self._index
        best: dict[int, LinkedDeclaration] = {}
        for file in self._files:
            uses = self._uses.get(file.path, NO_USES).declarations
            links = DeclarationLinks(index, file, uses)
            scores = chances(self._model.declarations, links.features(self._companions[file.path]))
            for number, chance in zip(links.declarations.tolist(), scores.tolist(), strict=True):
                is_better = number not in best or chance > best[number].score
                if is_better and not links.is_chance_namesake(number):
                    path = index.entries[index.declaration_file[number]].path
                    best[number] = LinkedDeclaration(number, path, chance, uses.get(number), links)
        for number in self._targets.declarations:
            best.pop(number, None)
        shown = [each for each in best.values() if self._is_shown(each.path)]
        return sorted(shown, key=lambda each: (-each.score, each.declaration))

    def explain(self, linked: LinkedDeclaration, texts: Texts) -> Result:
        found = list(linked.links.reasons(linked.declaration, texts))
        if linked.use:
            found.insert(0, (linked.use.target, linked.use.reason))
        target = found[0][0]
        reasons = [reason for each, reason in found if each == target]
        return result_of(self._index.declaration(linked.declaration), linked.score, target, reasons)

    def _is_shown(self, path: str) -> bool:
        index = self._index
        if methods := index.methods_in(path):
            return bool(index.shown[methods].any())
        is_generated = index.files.generated[index.file_numbers[path]]
        return self._project.shows_in(index.snapshot, path) and not is_generated
