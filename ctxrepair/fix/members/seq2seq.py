"""A sequence-to-sequence model as a member, such as CodeT5. It writes fixes, once for each window."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from ctxrepair.fix.members import prompts, t5apr
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.member import Ballot, Bug, Lines, Member, Proposal, StandsAside
from ctxrepair.fix.members.prompts import WHOLE_LINE, Hole
from ctxrepair.fix.members.replacements import as_ballot, as_replacement
from ctxrepair.fix.members.windows import excerpt, without_blanks
from ctxrepair.fix.validity import SyntaxCheck
from ctxrepair.models.local.device import in_batches
from ctxrepair.models.local.generation import Beam, beam_search
from ctxrepair.models.local.loading import Model, load_for_windows
from ctxrepair.models.spec import Checkpoint, ModelSpec, Window
from ctxrepair.repo.settings import Settings
from ctxrepair.syntax.languages import language_named

PROMPTS_PER_BATCH = 18  # six windows and every hole
TOKENS_A_FIX_MAY_ADD = 48  # beyond doubling the bug; a model that rambles is cut off there


@dataclass(frozen=True)
class Prompt:
    window: Window
    hole: Hole  # the part of the bug that the model is to write
    ids: list[int]


class Seq2SeqMember(Member):
    def __init__(self, spec: ModelSpec, settings: Settings) -> None:
        self.name = spec.name
        self.spec = spec
        self.models = load_for_windows(spec, settings.device)

    def propose(self, bug: Bug) -> list[Ballot]:
        shown, as_lines = self._in_the_models_terms(bug)
        all_prompts = self._prompts(shown)
        if not all_prompts:
            raise StandsAside(
                f"the lines are too long for {self.name}, which reads {self.spec.input_tokens} tokens"
            )
        if not self.spec.beams:
            return []

        # The small holes share one ballot, so that their number does not outweigh the windows.
        by_voter: dict[tuple[Window, bool], list[Proposal]] = {}
        for prompt, beams in self._generate(bug, all_prompts):
            proposals = by_voter.setdefault((prompt.window, prompt.hole == WHOLE_LINE), [])
            tokenizer = self.models[prompt.window].tokenizer
            for beam in beams:
                written = prompt.hole.filled(tokenizer.decode(beam.ids[:-1]))
                proposals.append(Proposal(as_lines(written), beam.log_probability))
        return [as_ballot(self.spec, bug, window, proposals) for (window, _), proposals in by_voter.items()]

    def _in_the_models_terms(self, bug: Bug) -> tuple[Bug, Callable[[str], Lines]]:
        """The bug as the model is to see it, and the way from its answer back to the file's lines."""
        if self.spec.format != "t5apr":
            return bug, partial(as_replacement, bug)
        if bug.language not in t5apr.LANGUAGES:
            raise StandsAside(f"{self.name} stands aside, as it knows only Java, Python, C and JavaScript")
        site = BugSite(bug)
        return t5apr.as_trained(site), partial(t5apr.laid_out, site, SyntaxCheck(bug, site.outline.parsed))

    def _prompts(self, bug: Bug) -> list[Prompt]:
        """One for each window and hole, except where the bug alone is too long for the model.

        In a short function several windows show the same lines. They are one window, and are run once.
        """
        fitting: dict[tuple[Checkpoint, tuple[int, ...]], Prompt] = {}
        for window, hole in self._holes(bug):
            tokenizer = self.models[window].tokenizer
            renderers = {
                "marked": partial(prompts.marked, tokenizer),
                "t5apr": partial(prompts.t5apr, tokenizer, bug.language),
                "infill": partial(prompts.infill, tokenizer, hole),
            }
            ids = prompts.fitted(excerpt(bug, window), renderers[self.spec.format], self.spec.input_tokens)
            if ids:
                fitting.setdefault((self.spec.checkpoint_for(window), tuple(ids)), Prompt(window, hole, ids))
        return list(fitting.values())

    def _holes(self, bug: Bug) -> Iterator[tuple[Window, Hole]]:
        """The whole bug through every window. To fill in, also the parts of a single line through one."""
        for window in self.spec.windows:
            yield window, WHOLE_LINE
        buggy = without_blanks(bug.text)
        if self.spec.format == "infill" and not bug.insert and len(buggy) == 1:
            central = min(self.spec.windows, key=lambda window: abs(window.before - window.after))
            for hole in prompts.small_holes(language_named(bug.language), buggy[0]):
                yield central, hole

    def _generate(self, bug: Bug, all_prompts: list[Prompt]) -> Iterator[tuple[Prompt, list[Beam]]]:
        """The prompts that one checkpoint serves go through it together."""
        for checkpoint in self.spec.all_checkpoints():
            served = [
                prompt for prompt in all_prompts if self.spec.checkpoint_for(prompt.window) == checkpoint
            ]
            if served:
                search = partial(self._search, bug, self.models[served[0].window])
                yield from zip(served, in_batches(served, PROMPTS_PER_BATCH, search), strict=True)

    def _search(self, bug: Bug, model: Model, batch: Sequence[Prompt]) -> list[list[Beam]]:
        tokenizer = model.tokenizer
        opening = list(tokenizer.start)
        stops = list(tokenizer.end)
        if self.spec.format == "infill":
            opening.append(tokenizer.id_of(prompts.SENTINEL))
            # After its answer the model invents further spans, each behind a sentinel.
            stops += tokenizer.ids_starting_with(prompts.SENTINEL_PREFIX)
        elif self.spec.format == "marked":
            opening.append(tokenizer.id_of(prompts.BUG_START))
            stops.append(tokenizer.id_of(prompts.BUG_END))
        bug_tokens = len(tokenizer.encode("\n".join(bug.text)))
        limit = min(2 * bug_tokens + TOKENS_A_FIX_MAY_ADD, self.spec.output_tokens)
        inputs = [prompt.ids for prompt in batch]
        return beam_search(model, inputs, self.spec.beams, limit, stops, opening)
