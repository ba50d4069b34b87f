"""Fine-tuning one checkpoint, in one process or in the several of `torchrun`."""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice, progress
from ctxrepair.models.local.device import has_bfloat16, is_out_of_memory
from ctxrepair.models.local.generation import decoder_start
from ctxrepair.models.local.loading import Model, import_transformers
from ctxrepair.models.local.recipe import Recipe

SEED = 42
SAVES_PER_RUN = 10
MOST_STEPS_BETWEEN_SAVES = 500
NOT_LEARNED = -100  # the label that the loss skips


class Pair(NamedTuple):
    prompt: list[int]
    answer: list[int]


class Dataset(Protocol):
    def __len__(self) -> int: ...

    def __getitem__(self, number: int) -> Any: ...


class Objective(NamedTuple):
    """What is learned."""

    module: Any  # holds the network, and returns a loss
    collate: Callable[[list[Any]], dict[str, Any]]  # a batch of the dataset's items -> the module's arguments


def is_first_process() -> bool:
    return os.environ.get("RANK", "0") == "0"


def process_count() -> int:
    return int(os.environ.get("WORLD_SIZE", "1"))


def seed_new_weights() -> None:
    """Every process and every rerun must draw the same values for the weights that a checkpoint lacks."""
    import_transformers().set_seed(SEED)


def add_markers(model: Model, markers: list[str]) -> None:
    seed_new_weights()
    model.tokenizer.backend.add_special_tokens(markers)
    size = model.tokenizer.backend.get_vocab_size()
    if size > model.network.config.vocab_size:
        model.network.resize_token_embeddings(size, mean_resizing=False)
    model.network.config.decoder_start_token_id = decoder_start(model)


def answering_objective(model: Model) -> Objective:
    """A sequence-to-sequence model learns to write each `Pair`'s answer."""
    return Objective(model.network, partial(_collate, model))


def train(
    model: Model, objective: Objective, pairs: Dataset, recipe: Recipe, device: str, folder: Path
) -> None:
    """`folder` appears when it is whole. Until then a folder beside it holds what a rerun resumes from."""
    transformers = import_transformers()
    unfinished = folder.with_name(f"{folder.name}.unfinished")
    arguments = _arguments(recipe, device, unfinished, len(pairs))
    trainer = transformers.Trainer(
        objective.module, arguments, data_collator=objective.collate, train_dataset=pairs
    )
    trainer.remove_callback(transformers.PrinterCallback)
    trainer.add_callback(_progress_callback(f"Training {folder.name}"))
    try:
        trainer.train(resume_from_checkpoint=_last_whole_save(unfinished))
    except RuntimeError as error:
        if is_out_of_memory(error):
            raise CtxError("out of memory; halve --batch-size and double --accumulation") from None
        raise
    if not all(weights.isfinite().all() for weights in model.network.parameters()):
        raise CtxError("training diverged; lower --learning-rate, and give --output a new folder")
    if is_first_process():
        model.network.save_pretrained(unfinished / "whole")
        model.tokenizer.backend.save(str(unfinished / "whole" / "tokenizer.json"))
        (unfinished / "whole").rename(folder)
    trainer.accelerator.wait_for_everyone()
    if is_first_process():
        shutil.rmtree(unfinished)


def leave_process_group() -> None:
    import torch

    if torch.distributed.is_available() and torch.distributed.is_initialized():
        torch.distributed.destroy_process_group()


def _arguments(recipe: Recipe, device: str, output: Path, examples: int) -> Any:
    processes = process_count()
    steps = recipe.epochs * examples / (recipe.batch_size * recipe.accumulation * processes)
    steps_between_saves = min(max(int(steps / SAVES_PER_RUN), 1), MOST_STEPS_BETWEEN_SAVES)
    return import_transformers().TrainingArguments(
        output_dir=str(output),
        num_train_epochs=recipe.epochs,
        learning_rate=recipe.learning_rate,
        per_device_train_batch_size=recipe.batch_size,
        gradient_accumulation_steps=recipe.accumulation,
        use_cpu=device == "cpu",
        bf16=has_bfloat16(device),
        fp16=device.startswith("cuda") and not has_bfloat16(device),
        ddp_backend="gloo" if device == "cpu" and processes > 1 else None,
        ddp_find_unused_parameters=False,
        save_steps=steps_between_saves,
        save_total_limit=2,
        seed=SEED,
        remove_unused_columns=False,
        dataloader_pin_memory=device.startswith("cuda"),
        logging_strategy="no",
        disable_tqdm=True,
        report_to="none",
    )


def _collate(model: Model, batch: list[Pair]) -> dict[str, Any]:
    inputs = [pair.prompt for pair in batch]
    answers = [pair.answer for pair in batch]
    return {
        "input_ids": model.padded(inputs, model.padding_id),
        "attention_mask": model.padded([[1] * len(ids) for ids in inputs], 0),
        "labels": model.padded(answers, NOT_LEARNED),
    }


def _last_whole_save(folder: Path) -> str | None:
    """The trainer writes its state last, so a save that was cut short lacks it."""
    saves = []
    for state in folder.glob("checkpoint-*/trainer_state.json"):
        with suppress(ValueError):
            saves.append((json.loads(state.read_bytes())["global_step"], str(state.parent)))
    if not saves:
        return None
    _step, latest = max(saves)
    return latest


def _progress_callback(label: str) -> Any:
    class Progress(import_transformers().TrainerCallback):  # type: ignore[misc]
        steps: Iterator[int] = iter(())

        def on_train_begin(self, _: Any, state: Any, *__: Any, **___: Any) -> None:
            if is_first_process():
                if state.global_step:
                    notice(f"resuming at step {state.global_step} of {state.max_steps}")
                left = state.max_steps - state.global_step
                self.steps = progress(range(left), label, left)
                next(self.steps, None)

        def on_step_end(self, *_: Any, **__: Any) -> None:
            next(self.steps, None)

    return Progress()
