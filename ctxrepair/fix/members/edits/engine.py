"""The `edits` member of the ensemble: from a bug to its proposals."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from ctxrepair.feedback import notice
from ctxrepair.fix.members.edits.context.bug_context import BugContext
from ctxrepair.fix.members.edits.context.search import ProjectContext, ProjectSearch
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.filters.screen import Screen
from ctxrepair.fix.members.edits.generators.candidates import gather_candidates
from ctxrepair.fix.members.edits.model import load_edits_model
from ctxrepair.fix.members.edits.ranking.chances import rank_candidates
from ctxrepair.fix.members.edits.render import render
from ctxrepair.fix.members.edits.reviewing import review
from ctxrepair.fix.members.edits.steering.steer import steer
from ctxrepair.fix.members.member import Ballot, Bug, Lines, Member, Proposal, Review
from ctxrepair.fix.validity import SyntaxCheck
from ctxrepair.index.project import Project
from ctxrepair.syntax.lexer import LONGEST_LINE, lex
from ctxrepair.syntax.limits import MAX_SECONDS
from ctxrepair.syntax.outline import Outline

NAME = "edits"

# The number of candidates grows with the square of these. Longer ranges are taken a line at a time.
MOST_LINES = 6
MOST_TOKENS = 200
MOST_SEARCHED_LINES = 60
TRIVIAL_LINE = 2  # tokens, as in a break and a brace
LARGE_FILE = 100_000  # bytes; from here, parsing the file anew for each candidate can take too long


class EditsMember(Member):
    """The score of each of its proposals is a calibrated chance."""

    name = NAME
    quick = True

    def __init__(self, project: Project, depth: int) -> None:
        self.model = load_edits_model(project.settings.edits_model)
        self.project_search = ProjectSearch(project)
        self.depth = depth  # how many proposals to make
        self._last_outline: dict[tuple[str, Lines], Outline] = {}  # by a file's path and lines
        self._last_surroundings: dict[Bug, ProjectContext] = {}

    def propose(self, bug: Bug) -> list[Ballot]:
        if any(len(line) > LONGEST_LINE for line in bug.text):
            notice(f"a line of over {LONGEST_LINE:,} characters is too long for {NAME}; break it up first")
            return [Ballot(self.name, [])]

        parts = self._split(bug)
        proposals = []
        for part in parts:
            lines_before = bug.text[: part.line - bug.line]
            lines_after = bug.text[part.end_line - bug.line + 1 :]
            for proposal in islice(self._proposals_for(part), self.depth):
                replacement = lines_before + proposal.replacement + lines_after
                proposals.append(Proposal(replacement, proposal.score / len(parts)))
        proposals.sort(key=lambda proposal: -proposal.score)
        return [Ballot(self.name, proposals[: self.depth], calibrated=True)]

    def review(self, bug: Bug, replacements: Sequence[Lines]) -> list[Review]:
        part = replace(bug, line=bug.end_line) if bug.insert else bug
        site = self._site(part)
        if len(site.tokens) > MOST_TOKENS or any(len(line) > LONGEST_LINE for line in bug.text):
            return []
        from_the_part_on = [lines[part.line - bug.line :] for lines in replacements]
        return review(self._context(site), self.model, from_the_part_on)

    def _split(self, bug: Bug) -> list[Bug]:
        """The bug itself, or each of its lines of code when it is too long to take at once."""
        if bug.insert:
            return [replace(bug, line=bug.end_line)]
        site = self._site(bug)
        is_short = len(bug.text) <= MOST_LINES and len(site.tokens) <= MOST_TOKENS
        if is_short or len(bug.text) == 1:
            return [bug]

        parts = []
        for number, text in enumerate(bug.text, bug.line):
            if len(lex(site.language, [text])) > TRIVIAL_LINE:
                parts.append(replace(bug, line=number, end_line=number))
        if len(parts) > MOST_SEARCHED_LINES:
            notice(
                f"{NAME} searches only the first {MOST_SEARCHED_LINES} lines of code; give a shorter range"
            )
        return parts[:MOST_SEARCHED_LINES]

    def _proposals_for(self, bug: Bug) -> Iterator[Proposal]:
        """Best first. Only as many candidates as the caller takes are screened and parsed."""
        site = self._site(bug)
        if len(site.tokens) > MOST_TOKENS:
            notice(f"line {bug.line} has over {MOST_TOKENS} tokens, too many for {NAME}; break it up first")
            return
        context = self._context(site)
        screen = Screen(context)
        syntax = SyntaxCheck(bug, site.outline.parsed)
        is_large_file = len(site.outline.parsed.code) > LARGE_FILE
        deadline = time.thread_time() + MAX_SECONDS

        pool = gather_candidates(context, self.model.statistics_for(bug.language).rules)
        ranked = rank_candidates(context, pool, self.model)
        for candidate, chance, written in steer(context, ranked, screen.passes):
            if is_large_file and time.thread_time() > deadline:
                notice(f"{bug.path} is slow to parse, so {NAME} tried fewer fixes than usual")
                return
            lines = written or render(site, candidate)
            if syntax.passes(lines):
                yield Proposal(lines, chance)

    def _site(self, bug: Bug) -> BugSite:
        """A search asks about many lines of one file, which is parsed only once."""
        file = (bug.path, bug.lines)
        site = BugSite(bug, self._last_outline.get(file))
        self._last_outline = {file: site.outline}
        return site

    def _context(self, site: BugSite) -> BugContext:
        if site.bug.snapshot is None:
            return BugContext(site, ProjectContext())
        surroundings = self._last_surroundings.get(site.bug)  # a review follows the proposals
        if surroundings is None:
            surroundings = self.project_search.search(site.bug.snapshot, site)
        self._last_surroundings = {site.bug: surroundings}
        return BugContext(site, surroundings)
