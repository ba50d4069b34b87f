"""The `edits` member of the ensemble."""

import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ctxrepair.feedback import notice
from ctxrepair.fix.members.edits.context.corpus import Corpus
from ctxrepair.fix.members.edits.context.search import ProjectContext, ProjectSearch
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.filters.screen import Screen
from ctxrepair.fix.members.edits.generators.candidates import gather_candidates
from ctxrepair.fix.members.edits.model import load_edits_model
from ctxrepair.fix.members.edits.ranking.shortlist import chances, shortlist, with_pairs
from ctxrepair.fix.members.edits.render import render
from ctxrepair.fix.members.member import Ballot, Bug, Lines, Member, Proposal
from ctxrepair.fix.validity import SyntaxCheck
from ctxrepair.index.project import Project
from ctxrepair.syntax.lexer import LONGEST_LINE, Tokens, lex
from ctxrepair.syntax.limits import MAX_SECONDS
from ctxrepair.syntax.outline import Outline

NAME = "edits"

# The number of candidates grows with the square of these. Longer ranges are taken a line at a time.
MOST_LINES = 6
MOST_TOKENS = 200
MOST_SEARCHED_LINES = 60
LARGE_FILE = 100_000  # bytes; from here, parsing the file anew for each candidate can take too long


class EditsMember(Member):
    """The score of each of its proposals is a calibrated chance."""

    name = NAME
    quick = True

    def __init__(self, project: Project, depth: int) -> None:
        self.model = load_edits_model(project.settings.edits_model)
        self.surveyor = ProjectSearch(project.repo)
        self.depth = depth  # how many proposals to make
        self._outlines: dict[tuple[str, Lines], Outline] = {}

    def propose(self, bug: Bug) -> list[Ballot]:
        if max(map(len, bug.text), default=0) > LONGEST_LINE:
            notice(f"a line of over {LONGEST_LINE:,} characters is too long for {NAME}; break it up first")
            return [Ballot(self.name, [])]
        parts = self._parts(bug)
        proposals = [
            Proposal(
                bug.text[: part.line - bug.line] + lines + bug.text[part.end_line - bug.line + 1 :],
                chance / len(parts),
            )
            for part in parts
            for lines, chance in islice(self._sound_candidates(part), self.depth)
        ]
        return [
            Ballot(self.name, sorted(proposals, key=lambda each: -each.score)[: self.depth], calibrated=True)
        ]

    def _parts(self, bug: Bug) -> list[Bug]:
        if bug.insert:
            return [replace(bug, line=bug.end_line)]
        site = self._site(bug)
        if len(bug.text) == 1 or (len(bug.text) <= MOST_LINES and len(site.tokens) <= MOST_TOKENS):
            return [bug]
        lines = [
            number for number, text in enumerate(bug.text, bug.line) if len(lex(site.language, [text])) > 2
        ]
        if len(lines) > MOST_SEARCHED_LINES:
            notice(
                f"{NAME} searches only the first {MOST_SEARCHED_LINES} lines of code; give a shorter range"
            )
        return [replace(bug, line=line, end_line=line) for line in lines[:MOST_SEARCHED_LINES]]

    def _site(self, bug: Bug) -> BugSite:
        site = BugSite(bug, self._outlines.get((bug.path, bug.lines)))
        self._outlines = {(bug.path, bug.lines): site.outline}
        return site

    def _sound_candidates(self, bug: Bug) -> Iterator[tuple[Lines, float]]:
        site = self._site(bug)
        if len(site.tokens) > MOST_TOKENS:
            notice(f"line {bug.line} has over {MOST_TOKENS} tokens, too many for {NAME}; break it up first")
            return
        clues = Corpus(site, self.surveyor.survey(bug.snapshot, site) if bug.snapshot else ProjectContext())
        screen, syntax = Screen(clues), SyntaxCheck(bug, site.outline.parsed)
        deadline = time.thread_time() + MAX_SECONDS
        for candidate, chance in self._ranked(clues):
            if len(site.outline.parsed.code) > LARGE_FILE and time.thread_time() > deadline:
                notice(f"{bug.path} is slow to parse, so {NAME} tried fewer fixes than usual")
                return
            if screen.passes(candidate) and syntax.passes(lines := render(site, candidate)):
                yield lines, chance

    def _ranked(self, clues: Corpus) -> Iterator[tuple[Tokens, float]]:
        experience = self.model.experience_of(clues.site.bug.language)
        pool = gather_candidates(clues, experience.rules)
        if len(pool.numbers) == 1:
            return
        best = shortlist(clues, pool, experience, self.model.sieve)
        scores = self.model.ranker.score(best.features)
        likely = chances(scores, self.model.calibration)
        ranked = with_pairs(pool.original, dict(zip(best.candidates, likely.tolist(), strict=True)))
        yield from ranked.items()
        # Past the shortlist only the order means anything.
        rest = (each for each in best.rest if each not in ranked)
        yield from ((each, float(likely.min()) / (1 + rank / 50)) for rank, each in enumerate(rest, 1))
