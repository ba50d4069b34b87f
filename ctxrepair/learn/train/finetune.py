"""`train fix`: one checkpoint for each window, in a folder that `fix --models` takes."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice, plural, progress
from ctxrepair.files import write_atomically
from ctxrepair.fix.members import prompts
from ctxrepair.fix.members.member import Ballot, Lines, without_whitespace
from ctxrepair.fix.members.registry import load_member
from ctxrepair.fix.members.windows import excerpt
from ctxrepair.learn.mining.finetune_examples import FinetuneExample, mined_examples, read_examples
from ctxrepair.models import schema
from ctxrepair.models.catalog import FOLDER_DESCRIPTION, load_catalog
from ctxrepair.models.download import fetch
from ctxrepair.models.local import training
from ctxrepair.models.local.device import choose_device
from ctxrepair.models.local.loading import Model, load_afresh
from ctxrepair.models.local.tokenizer import Tokenizer
from ctxrepair.models.local.training import Pair, Recipe
from ctxrepair.models.spec import Checkpoint, ModelSpec, Window
from ctxrepair.repo.git import open_repository
from ctxrepair.repo.settings import Settings
from ctxrepair.store.cache import digest

RECORD = "training.json"  # in the output folder: what was learned from, and how well
RECORD_VERSION = 1
HELD_OUT_SHARE = 10  # one in ten
TOP = 5
ENSEMBLE = "ensemble"


@dataclass(frozen=True)
class FinetunePlan:
    sources: Sequence[Path]
    output: Path
    base: str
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


def finetune(plan: FinetunePlan, settings: Settings) -> dict[str, Any] | None:
    """What was learned from and how well it does. Of several processes, only the first gets that."""
    if not all(map(find_spec, ("torch", "transformers", "accelerate"))):
        raise CtxError("training needs torch, transformers and accelerate; install ctxrepair[neural,train]")
    base = _base_spec(plan.base)
    examples, origins = _gather(plan)
    learned, held_out = _split(examples, plan.most_held_out)
    if not learned:
        raise CtxError(
            "found no single-hunk fix to learn from; give repositories with more history, or JSONL"
        )
    base_folder = fetch(base, base.checkpoint)
    record = _claim_output(plan, base, origins, learned)

    device = choose_device(settings.device)
    for name, windows in plan.checkpoints().items():
        if not (plan.output / name).exists():
            model = load_afresh(base, base.checkpoint, base_folder, "cpu")
            training.add_markers(model, [prompts.BUG_START, prompts.BUG_END])
            usable = _short_enough(model, learned, plan.tokens)
            pairs = WindowedExamples(model.tokenizer, usable, windows, plan.tokens)
            training.train(model, pairs, plan.recipe, device, plan.output / name)
    training.leave_process_group()
    if not training.is_first_process():
        return None

    write_atomically(plan.output / FOLDER_DESCRIPTION, _description(plan).encode())
    record |= {"held_out": len(held_out), "top5": _held_out_scores(plan.output, held_out, settings)}
    write_atomically(plan.output / RECORD, json.dumps(record, indent=2).encode())
    return record


def _base_spec(name: str) -> ModelSpec:
    catalog = load_catalog()
    if name not in catalog.tables and (Path(name) / "config.json").is_file():
        return ModelSpec(name, "marked", Checkpoint(folder=Path(name).absolute()), {}, half_precision=False)
    if name not in catalog.tables:
        raise CtxError(f"--base {name} is neither in `git ctx models` nor a folder with a config.json")
    spec = catalog.find(name)
    if spec.is_encoder or spec.is_causal:
        raise CtxError(f"--base {name} is no sequence-to-sequence model; name one such as codet5-small")
    return spec._replace(checkpoint=spec.checkpoint_for(spec.windows[0]), half_precision=False)


def _gather(plan: FinetunePlan) -> tuple[list[FinetuneExample], list[dict[str, str]]]:
    """The distinct examples of all sources, and what to record of each source."""
    widest = Window(
        before=max(window.before for window in plan.windows),
        after=max(window.after for window in plan.windows),
    )
    examples: list[FinetuneExample] = []
    origins = []
    for source in progress(plan.sources, "Reading fixes", len(plan.sources)):
        if source.is_dir():
            repo = open_repository(source)
            tip = repo.commit("HEAD")
            origins.append({"repository": source.resolve().name, "commit": tip})
            examples += mined_examples(repo, tip, widest)
        else:
            origins.append({"file": source.name})
            examples += read_examples(source)
    return list(dict.fromkeys(examples)), origins


def _split(
    examples: list[FinetuneExample], most_held_out: int
) -> tuple[list[FinetuneExample], list[FinetuneExample]]:
    """Those to learn from and those held out. Split by content, so that every process and rerun agrees."""
    shuffled = sorted(examples, key=lambda example: digest(example.context, example.fixed))
    if any(example.held_out for example in examples):
        held_out = [example for example in shuffled if example.held_out]
        learned = [example for example in shuffled if not example.held_out]
        return learned, held_out[:most_held_out]
    count = min(len(examples) // HELD_OUT_SHARE, most_held_out)
    return shuffled[count:], shuffled[:count]


def _short_enough(model: Model, examples: list[FinetuneExample], tokens: int) -> list[FinetuneExample]:
    def fits(lines: Lines) -> bool:
        return len(prompts.marked_answer(model.tokenizer, lines)) <= tokens

    kept = [example for example in examples if fits(example.context.buggy) and fits(example.fixed)]
    if not kept:
        raise CtxError(f"every fix is over {tokens} tokens long; raise --tokens")
    if len(kept) < len(examples):
        notice(f"skipped {plural(len(examples) - len(kept), 'example')} of over {tokens} tokens")
    return kept


def _claim_output(
    plan: FinetunePlan, base: ModelSpec, origins: object, learned: list[FinetuneExample]
) -> dict[str, Any]:
    """Gives the run's record. Only an empty folder is written to, or one that this same run has begun."""
    recipe = plan.recipe
    # How a batch is divided may change between runs, as it must when memory runs out.
    options = (recipe.epochs, recipe.learning_rate, recipe.batch_size * recipe.accumulation, plan.tokens)
    record = {
        "version": RECORD_VERSION,
        "run": digest(base.checkpoint, plan.checkpoints(), options, *map(digest, learned)),
        "base": base.checkpoint.hub or Path(str(base.checkpoint)).name,
        "recipe": recipe._asdict(),
        "sources": origins,
        "examples": len(learned),
    }
    plan.output.mkdir(parents=True, exist_ok=True)
    if not any(plan.output.glob("[!.]*")):
        write_atomically(plan.output / RECORD, json.dumps(record, indent=2).encode())
    try:
        earlier = json.loads((plan.output / RECORD).read_bytes())
        same = (earlier["version"], earlier["run"]) == (RECORD_VERSION, record["run"])
    except (OSError, ValueError, KeyError, TypeError):
        raise CtxError(f"{plan.output} is not empty; give --output a new folder") from None
    if not same:
        raise CtxError(
            f"{plan.output} holds a run with other examples or options; give --output a new folder"
        )
    return record


def _description(plan: FinetunePlan) -> str:
    lines = [f"version = {schema.VERSION}", 'format = "marked"']
    lines += [f"input_tokens = {plan.tokens}", f"output_tokens = {plan.tokens}", "", "[checkpoints]"]
    for name, windows in plan.checkpoints().items():
        for window in windows:
            lines.append(f'"{window}" = {{ folder = "{name}" }}')
    return "\n".join([*lines, ""])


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
