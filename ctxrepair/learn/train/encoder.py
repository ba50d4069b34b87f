"""`train encoder`: an encoder fine-tuned on code search, in a folder that `--encoder` takes."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice, progress
from ctxrepair.learn.mining.search_examples import (
    SearchExample,
    mined_examples,
    read_examples,
    without_repeats,
)
from ctxrepair.learn.train import runs
from ctxrepair.models.catalog import load_catalog
from ctxrepair.models.download import fetch
from ctxrepair.models.local import training
from ctxrepair.models.local.device import choose_device
from ctxrepair.models.local.encoders import FIRST_POSITION, EncoderInput, embed, prepare, prepare_prose
from ctxrepair.models.local.loading import Model, load_afresh
from ctxrepair.models.local.recipe import Recipe
from ctxrepair.models.local.siamese import SearchPair, search_objective
from ctxrepair.models.local.tokenizer import Tokenizer
from ctxrepair.models.spec import ModelSpec
from ctxrepair.repo.settings import Settings
from ctxrepair.store.cache import digest
from ctxrepair.syntax.languages import language_named

USUAL_BASE = "graphcodebert"
WEIGHTS = "encoder"  # the checkpoint's folder, inside the output
FEWEST_EXAMPLES = 2  # the wrong answers to one example are the others of its batch


@dataclass(frozen=True)
class EncoderPlan:
    sources: Sequence[Path]
    output: Path
    base: str | None  # None for the paper's
    tokens: int | None  # None keeps the base's limit
    most_examples: int | None
    most_held_out: int
    recipe: Recipe


@dataclass(frozen=True)
class SearchPairs:
    """The examples, tokenized when the trainer asks for them. Code is fed just as `impact` feeds it."""

    spec: ModelSpec
    tokenizer: Tokenizer
    examples: list[SearchExample]

    def __len__(self) -> int:
        return len(self.examples)

    def __getitem__(self, number: int) -> SearchPair:
        example = self.examples[number]
        query = prepare_prose(self.spec, self.tokenizer, example.doc_line)
        code = prepare(self.spec, self.tokenizer, language_named(example.language), example.code)
        return SearchPair(query, code)


def train_encoder(plan: EncoderPlan, settings: Settings) -> runs.Record | None:
    """What was learned from and how well it does. Of several processes, only the first gets that."""
    runs.require_libraries()
    base = runs.base_spec(plan.base or USUAL_BASE, "tokens")
    if not base.is_encoder:
        raise CtxError(f"--base {base.name} is no encoder; name one such as graphcodebert or minilm")
    if not load_catalog().knows(base.name):
        notice(
            f"{base.name} will be fed plain tokens; for data flow or another format, "
            "give it an entry in models.toml and name that"
        )
    examples, origins = runs.gather(plan.sources, mined_examples, read_examples)
    learned, held_out = runs.split(without_repeats(examples), plan.most_held_out)
    learned = learned[: plan.most_examples]
    if len(learned) < FEWEST_EXAMPLES:
        raise CtxError(
            "found too few documented methods to learn from; "
            'give more repositories, or JSONL whose "partition" is "train"'
        )
    base_folder = runs.fetch_base(base, is_named=bool(plan.base))
    base = base._replace(input_tokens=_within_positions(plan.tokens or base.input_tokens, base_folder))
    if plan.tokens and plan.tokens > base.input_tokens:
        notice(f"{base.name} reads at most {base.input_tokens} tokens, so that is the limit")
    record = runs.new_record(_run_key(base, plan.recipe, learned), base, plan.recipe, origins, len(learned))
    runs.claim_output(plan.output, record)

    device = choose_device(settings.device)
    if not (plan.output / WEIGHTS).exists():
        training.seed_new_weights()
        model = load_afresh(base, base.checkpoint, base_folder, "cpu")
        objective = search_objective(base, model, device)
        pairs = SearchPairs(base, model.tokenizer, learned)
        training.train(model, objective, pairs, plan.recipe, device, plan.output / WEIGHTS)
    training.leave_process_group()
    if not training.is_first_process():
        return None

    keys = [f'format = "{base.format}"', f'folder = "{WEIGHTS}"', f"input_tokens = {base.input_tokens}"]
    runs.save_description(plan.output, keys)
    record |= {"held_out": len(held_out), "mrr": {}}
    if held_out:
        record["mrr"]["before"] = _search_score(base, held_out, device)
        trained = load_catalog().find(str(plan.output.absolute()))
        record["mrr"]["after"] = _search_score(trained, held_out, device)
    runs.save_record(plan.output, record)
    return record


def _within_positions(tokens: int, folder: Path) -> int:
    """A network fails on an input for which it has no position embeddings."""
    with suppress(OSError, ValueError, KeyError, TypeError):  # loading it will say what is wrong
        config = json.loads((folder / "config.json").read_bytes())
        return min(tokens, int(config["max_position_embeddings"]) - FIRST_POSITION)
    return tokens


def _run_key(base: ModelSpec, recipe: Recipe, learned: list[SearchExample]) -> str:
    keys = [example.key for example in learned]
    return digest(base.checkpoint, base.state_dict, base.format, base.input_tokens, recipe.outcome, *keys)


def _search_score(spec: ModelSpec, examples: list[SearchExample], device: str) -> float:
    """The mean reciprocal rank of each doc line's own code among all the examples'. Ties count last."""
    model = load_afresh(spec, spec.checkpoint, fetch(spec, spec.checkpoint), device)
    dataset = SearchPairs(spec, model.tokenizer, examples)
    pairs = [dataset[number] for number in range(len(dataset))]
    queries = _vectors(spec, model, [pair.query for pair in pairs])
    answers = _vectors(spec, model, [pair.code for pair in pairs])
    total = 0.0
    for number, query in enumerate(queries):
        cosines = answers @ query
        rank = len(cosines) - int(np.count_nonzero(cosines < cosines[number]))
        total += 1 / rank
    return total / len(examples)


def _vectors(spec: ModelSpec, model: Model, inputs: list[EncoderInput]) -> np.ndarray:
    by_number = dict(progress(embed(spec, model, inputs), "Searching held-out methods", len(inputs)))
    return np.stack([by_number[number] for number in range(len(inputs))])
