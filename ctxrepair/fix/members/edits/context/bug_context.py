"""Everything that is known of one bug, in one place."""

from ctxrepair.fix.members.edits.context.calls import KnownCalls
from ctxrepair.fix.members.edits.context.corpus import Corpus
from ctxrepair.fix.members.edits.context.names import KnownNames
from ctxrepair.fix.members.edits.context.rewrites import former_lines, lex_rewrites
from ctxrepair.fix.members.edits.context.search import ProjectContext
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.context.type_fit import TypeFit
from ctxrepair.fix.members.edits.context.types import KnownTypes


class BugContext:
    def __init__(self, site: BugSite, project: ProjectContext) -> None:
        self.site = site
        self.project = project
        self.corpus = Corpus(site, project.passages)
        self.names = KnownNames(site, project)
        self.calls = KnownCalls(site, self.names, self.corpus)
        self.types = KnownTypes(site, self.names)
        self.type_fit = TypeFit(self.types, self.calls)
        self.rewrites = lex_rewrites(site, project.changes)
        self.former_lines = former_lines(site, self.rewrites)
