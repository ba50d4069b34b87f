"""`train fix`: one checkpoint for each window, in a folder that `fix --models` takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice, plural, progress
from ctxrepair.fix.members import prompts
from ctxrepair.fix.members.member import Ballot, Lines, without_whitespace
from ctxrepair.fix.members.registry import load_member
from ctxrepair.fix.members.windows import excerpt
from ctxrepair.learn.mining.finetune_examples import FinetuneExample, mined_examples, read_examples
from ctxrepair.learn.train import runs
from ctxrepair.models.local import training
from ctxrepair.models.local.device import choose_device
from ctxrepair.models.local.loading import Model, load_afresh
from ctxrepair.models.local.recipe import Recipe
from ctxrepair.models.local.tokenizer import Tokenizer
from ctxrepair.models.local.training import Pair
from ctxrepair.models.spec import Window
from ctxrepair.repo.settings import Settings
from ctxrepair.store.cache import digest

USUAL_BASE = "codet5-small"
SEQUENCE_FORMATS = ("marked", "t5apr", "infill")
TOP = 5
ENSEMBLE = "ensemble"


@dataclass(frozen=True)
class FinetunePlan:
    sources: Sequence[Path]
    output: Path
    base: str | None  # None for the paper's
    windows: tuple[Window, ...]
    shared: bool  # one checkpoint learns every window
    tokens: int
    most_held_out: int
    recipe: Recipe

    def checkpoints(self) -> dict[str, tuple[Window, ...]]:
        """Folder name -> the windows that it serves."""
        if self.shared:
            return {"shared": self.windows}
        return {f"{window.before}-{window.after}": (window,) for window in self.windows}


@dataclass(frozen=True)
class WindowedExamples:
    """Every example in every window, tokenized when the trainer asks for it."""

    tokenizer: Tokenizer
    examples: list[FinetuneExample]
    windows: tuple[Window, ...]
    tokens: int

    def __len__(self) -> int:
        return len(self.examples) * len(self.windows)

    def __getitem__(self, number: int) -> Pair:
        example_number, window_number = divmod(number, len(self.windows))
        example = self.examples[example_number]
        whole = excerpt(example.bug(), self.windows[window_number])
        ids = prompts.fitted(whole, partial(prompts.marked, self.tokenizer), self.tokens)
        assert ids  # examples whose bug alone is too long have been left out
        return Pair(ids, prompts.marked_answer(self.tokenizer, example.fixed))


def finetune(plan: FinetunePlan, settings: Settings) -> runs.Record | None:
    """What was learned from and how well it does. Of several processes, only the first gets that."""
    runs.require_libraries()
    base = runs.base_spec(plan.base or USUAL_BASE, "marked")
    if base.format not in SEQUENCE_FORMATS:
        raise CtxError(f"--base {base.name} is no sequence-to-sequence model; name one such as codet5-small")
    examples, origins = _gather(plan)
    learned, held_out = runs.split(list(dict.fromkeys(examples)), plan.most_held_out)
    if not learned:
        raise CtxError(
            "found no single-hunk fix to learn from; give repositories with more history, or JSONL"
        )
    base_folder = runs.fetch_base(base, is_named=bool(plan.base))
    options = (*plan.recipe.outcome, plan.tokens)
    run = digest(base.checkpoint, plan.checkpoints(), options, *map(digest, learned))
    record = runs.new_record(run, base, plan.recipe, origins, len(learned))
    runs.claim_output(plan.output, record)

    device = choose_device(settings.device)
    for name, windows in plan.checkpoints().items():
        if not (plan.output / name).exists():
            model = load_afresh(base, base.checkpoint, base_folder, "cpu")
            training.add_markers(model, [prompts.BUG_START, prompts.BUG_END])
            usable = _short_enough(model, learned, plan.tokens)
            pairs = WindowedExamples(model.tokenizer, usable, windows, plan.tokens)
            objective = training.answering_objective(model)
            training.train(model, objective, pairs, plan.recipe, device, plan.output / name)
    training.leave_process_group()
    if not training.is_first_process():
        return None

    runs.save_description(plan.output, _description(plan))
    record |= {"held_out": len(held_out), "top5": _held_out_scores(plan.output, held_out, settings)}
    runs.save_record(plan.output, record)
    return record


def _gather(plan: FinetunePlan) -> runs.Gathered[FinetuneExample]:
    widest = Window(
        before=max(window.before for window in plan.windows),
        after=max(window.after for window in plan.windows),
    )
    return runs.gather(
        plan.sources, lambda project, tip: mined_examples(project.repo, tip, widest), read_examples
    )


def _short_enough(model: Model, examples: list[FinetuneExample], tokens: int) -> list[FinetuneExample]:
    def fits(lines: Lines) -> bool:
        return len(prompts.marked_answer(model.tokenizer, lines)) <= tokens

    kept = [example for example in examples if fits(example.context.buggy) and fits(example.fixed)]
    if not kept:
        raise CtxError(f"every fix is over {tokens} tokens long; raise --tokens")
    if len(kept) < len(examples):
        notice(f"skipped {plural(len(examples) - len(kept), 'example')} of over {tokens} tokens")
    return kept


def _description(plan: FinetunePlan) -> list[str]:
    lines = ['format = "marked"']
    lines += [f"input_tokens = {plan.tokens}", f"output_tokens = {plan.tokens}", "", "[checkpoints]"]
    for name, windows in plan.checkpoints().items():
        for window in windows:
            lines.append(f'"{window}" = {{ folder = "{name}" }}')
    return lines


def _held_out_scores(folder: Path, examples: list[FinetuneExample], settings: Settings) -> dict[str, float]:
    """The share fixed within five suggestions by each window and by all, through the code that `fix` runs."""
    if not examples:
        return {}
    member = load_member(str(folder.absolute()), settings)
    hits: dict[str, int] = {}
    for example in progress(examples, "Trying held-out fixes", len(examples)):
        bug = example.bug()
        answer = bug.text + example.fixed if bug.insert else example.fixed
        ballots = member.propose(bug)
        voters = {str(ballot.window): [ballot] for ballot in ballots}
        voters[ENSEMBLE] = ballots
        for voter, own_ballots in voters.items():
            hits.setdefault(voter, 0)
            if without_whitespace(answer) in _interleaved(own_ballots)[:TOP]:
                hits[voter] += 1
    return {voter: count / len(examples) for voter, count in hits.items()}


def _interleaved(ballots: list[Ballot]) -> list[str]:
    """The paper's ensemble: every first choice, then every second, each text once."""
    votes = []
    for ballot in ballots:
        for rank, proposal in enumerate(ballot.proposals):
            votes.append((rank, -proposal.score, without_whitespace(proposal.replacement)))
    return list(dict.fromkeys(text for _, _, text in sorted(votes)))
