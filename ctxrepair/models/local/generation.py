"""Beam search, for sequence-to-sequence and causal models alike."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ctxrepair.models.local.loading import Model, import_transformers


class Answer(NamedTuple):
    ids: list[int]  # up to and with the token that ended it
    log_probability: float


def beam_search(
    model: Model,
    inputs: Sequence[list[int]],
    beams: int,
    limit: int,
    stops: Collection[int],
    opening: Sequence[int] = (),
) -> list[list[Answer]]:
    """For each input its answers, best first. One that `limit` cuts short is dropped.

    `opening` is forced on the decoder and left out of the answers. A causal model takes one input at a time.
    """
    config = model.network.config
    filler = config.pad_token_id or 0
    arguments = {
        "input_ids": model.padded(list(inputs), filler),
        "attention_mask": model.padded([[1] * len(ids) for ids in inputs], 0),
    }
    given = len(inputs[0])
    if config.is_encoder_decoder:
        forced = [decoder_start(model), *opening]
        arguments["decoder_input_ids"], given = model.padded([forced] * len(inputs), filler), len(forced)
    # Replaced whole, since a checkpoint may ask for sampling or penalties that suit prose.
    model.network.generation_config = import_transformers().GenerationConfig(
        num_beams=max(beams, 2),  # a greedy search reports no score
        num_return_sequences=beams,
        length_penalty=0.0,
        max_new_tokens=limit,
        eos_token_id=list(stops),
        pad_token_id=filler,
        decoder_start_token_id=decoder_start(model),
        return_dict_in_generate=True,
        output_scores=True,
    )
    output = model.network.generate(**arguments)

    answers: list[list[Answer]] = [[] for _ in inputs]
    rows = zip(output.sequences[:, given:].tolist(), output.sequences_scores.tolist(), strict=True)
    for number, (ids, score) in enumerate(rows):
        if length := next((place for place, token in enumerate(ids, 1) if token in stops), 0):
            answers[number // beams].append(Answer(ids[:length], score))
    return answers


def decoder_start(model: Model) -> int:
    """T5 starts with its padding token, which not every configuration says."""
    start = getattr(model.network.config, "decoder_start_token_id", None)
    return int(model.network.config.pad_token_id or 0 if start is None else start)
