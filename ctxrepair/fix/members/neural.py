"""The members of the ensemble that come from `models.toml`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from ctxrepair.errors import CtxError, ModelUnavailable
from ctxrepair.feedback import notice
from ctxrepair.fix.members import prompts
from ctxrepair.fix.members.member import Ballot, Bug, Lines, Member, Proposal
from ctxrepair.fix.members.prompts import WHOLE_LINE, Hole
from ctxrepair.fix.members.windows import (
    Excerpt,
    as_replacement,
    excerpt,
    expected_indent,
    trimmed,
    without_blanks,
)
from ctxrepair.models.catalog import load_catalog
from ctxrepair.models.local import causal
from ctxrepair.models.local.device import in_batches
from ctxrepair.models.local.generation import Answer, beam_search
from ctxrepair.models.local.loading import Model, load
from ctxrepair.models.spec import ModelSpec, Window
from ctxrepair.repo.settings import Settings

PROMPTS_PER_BATCH = 18  # six windows and every hole
TOKENS_A_FIX_MAY_ADD = 48  # beyond doubling the bug; a model that rambles is cut off there


def default_members() -> list[str]:
    return load_catalog().fix


def load_member(name: str, settings: Settings) -> Member:
    """Raises `ModelUnavailable` if the model cannot be had, and `CtxError` if there is no such model."""
    spec = load_catalog().find(name)
    if spec.is_encoder:
        raise CtxError(f"{name} is an encoder for `impact` and cannot fix; see `git ctx models`")
    try:
        models = {window: load(spec, spec.checkpoint_for(window), settings.device) for window in spec.windows}
    except ModelUnavailable as problem:
        raise ModelUnavailable(f"cannot use {name}: {problem}") from problem
    return (CausalMember if spec.format == "causal" else Seq2SeqMember)(name, spec, models)


@dataclass(frozen=True)
class Question:
    window: Window
    hole: Hole
    ids: list[int]


@dataclass
class Seq2SeqMember(Member):
    """A sequence-to-sequence model. It writes fixes, once for each window."""

    name: str
    spec: ModelSpec
    models: dict[Window, Model]

    def propose(self, bug: Bug) -> list[Ballot]:
        asked = [(window, WHOLE_LINE) for window in self.spec.windows]
        if self.spec.format == "infill" and not bug.insert and len(buggy := without_blanks(bug.text)) == 1:
            central = min(self.spec.windows, key=lambda window: abs(window.before - window.after))
            asked += [(central, hole) for hole in prompts.small_holes(buggy[0])]
        questions = [found for window, hole in asked if (found := self._question(bug, window, hole))]
        if not questions:
            notice(f"the lines are too long for {self.name}, which reads {self.spec.input_tokens} tokens")

        # The small holes vote together, so that their number does not outweigh the windows.
        votes: dict[tuple[Window, bool], list[Proposal]] = {}
        for question, answers in self._answers(bug, questions if self.spec.beams else []):
            decode = self.models[question.window].tokenizer.decode
            votes.setdefault((question.window, question.hole == WHOLE_LINE), []).extend(
                Proposal(as_replacement(bug, question.hole.filled(decode(ids[:-1]))), score)
                for ids, score in answers
            )
        return [_ranking(self.name, bug, window, proposals) for (window, _), proposals in votes.items()]

    def judge(self, bug: Bug, replacements: Sequence[Lines]) -> dict[str, list[float]]:
        return {}

    def _question(self, bug: Bug, window: Window, hole: Hole) -> Question | None:
        tokenizer = self.models[window].tokenizer
        render = {
            "marked": partial(prompts.marked, tokenizer),
            "t5apr": partial(prompts.t5apr, tokenizer, bug.language),
            "infill": partial(prompts.infill, tokenizer, hole),
        }[self.spec.format]
        ids = prompts.fitted(excerpt(bug, window), render, self.spec.input_tokens)
        return Question(window, hole, ids) if ids else None

    def _answers(self, bug: Bug, questions: list[Question]) -> list[tuple[Question, list[Answer]]]:
        """The questions that one checkpoint serves go through it in one batch."""
        answered: list[tuple[Question, list[Answer]]] = []
        for checkpoint in self.spec.all_checkpoints():
            if own := [each for each in questions if self.spec.checkpoint_for(each.window) == checkpoint]:
                search = partial(self._search, bug, self.models[own[0].window])
                answered += zip(own, in_batches(own, PROMPTS_PER_BATCH, search), strict=True)
        return answered

    def _search(self, bug: Bug, model: Model, questions: Sequence[Question]) -> list[list[Answer]]:
        tokenizer = model.tokenizer
        opening, stops = tokenizer.start, tokenizer.end
        if self.spec.format == "infill":
            # After its answer the model invents further spans, each behind a sentinel.
            opening = [*opening, tokenizer.id_of(prompts.SENTINEL)]
            stops = stops + tokenizer.ids_starting_with(prompts.SENTINEL_PREFIX)
        elif self.spec.format == "marked":
            opening = [*opening, tokenizer.id_of(prompts.BUG_START)]
            stops = [*stops, tokenizer.id_of(prompts.BUG_END)]
        limit = 2 * len(tokenizer.encode("\n".join(bug.text))) + TOKENS_A_FIX_MAY_ADD
        inputs = [question.ids for question in questions]
        return beam_search(
            model, inputs, self.spec.beams, min(limit, self.spec.output_tokens), stops, opening
        )


@dataclass
class CausalMember(Member):
    """A causal model. It judges a fix by how well the fix, and the code after it, follow the code before."""

    name: str
    spec: ModelSpec
    models: dict[Window, Model]

    def propose(self, bug: Bug) -> list[Ballot]:
        if not self.spec.beams:
            return []
        window = self.spec.windows[0]
        model, (prompt, _) = self.models[window], self._context(bug, window)
        lines = causal.next_lines(
            model, prompt, expected_indent(bug), self.spec.beams, self.spec.output_tokens
        )
        proposals = [Proposal(as_replacement(bug, line), score) for line, score in lines if line.strip()]
        return [_ranking(self.name, bug, window, proposals)]

    def judge(self, bug: Bug, replacements: Sequence[Lines]) -> dict[str, list[float]]:
        # An insertion repeats the given lines, which the prompt must then not hold as well.
        bug = replace(bug, insert=False)
        texts = ["".join(f"\n{line}" for line in without_blanks(lines)) for lines in replacements]
        scores = {}
        for window, model in self.models.items():
            if any(len(model.tokenizer.encode(text)) > self.spec.input_tokens for text in texts):
                notice(f"the lines are too long for {self.name}, which reads {self.spec.input_tokens} tokens")
                return {}
            prompt, following = self._context(bug, window)
            scores[str(window)] = causal.log_probabilities(
                model, prompt, [text + following for text in texts]
            )
        return scores

    def _context(self, bug: Bug, window: Window) -> tuple[str, str]:
        """The prompt, and the code that is scored after each fix.

        What follows a fix is computed once for every fix, and the prompt only once. So just a few tokens
        follow, and the window's later lines are read first, ahead of the lines above the bug.
        """
        tokenizer, whole = self.models[window].tokenizer, excerpt(bug, window)
        below = tokenizer.encode("".join(f"\n{line}" for line in whole.after))
        following = tokenizer.decode(below[: self.spec.following_tokens]).rstrip("\ufffd").rstrip()

        def prompt(part: Excerpt) -> str:
            return "\n\n".join("\n".join(lines) for lines in (part.after, part.before) if lines)

        rest = replace(whole, after=whole.after[following.count("\n") :])
        kept = trimmed(rest, lambda part: len(tokenizer.encode(prompt(part))) <= self.spec.input_tokens)
        return prompt(kept) if kept else "", following or "\n"


def _ranking(member: str, bug: Bug, window: Window, proposals: list[Proposal]) -> Ballot:
    """Best first, each text once, and without the bug itself."""
    best: dict[Lines, Proposal] = {}
    for proposal in sorted(proposals, key=lambda proposal: -proposal.score):
        best.setdefault(proposal.replacement, proposal)
    best.pop(bug.text, None)
    return Ballot(member, list(best.values()), str(window))
