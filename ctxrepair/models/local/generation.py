"""Beam search, for sequence-to-sequence and causal models alike."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ctxrepair.models.local.loading import Model, import_transformers


class Beam(NamedTuple):
    ids: list[int]  # up to and with the token that ended it
    log_probability: float


def beam_search(
    model: Model,
    inputs: Sequence[list[int]],
    beams: int,
    limit: int,
    stops: Collection[int],
    opening: Sequence[int] = (),
) -> list[list[Beam]]:
    """For each input its beams, best first. One that `limit` cuts short is dropped.

    `opening` is forced on the decoder and left out of the beams. A causal model takes one input at a time.
    """
    filler = model.padding_id
    arguments = {
        "input_ids": model.padded(list(inputs), filler),
        "attention_mask": model.padded([[1] * len(ids) for ids in inputs], 0),
    }
    given = len(inputs[0])  # how many tokens of each output row are not the model's own
    if model.network.config.is_encoder_decoder:
        forced = [decoder_start(model), *opening]
        arguments["decoder_input_ids"] = model.padded([forced] * len(inputs), filler)
        given = len(forced)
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

    finished: list[list[Beam]] = [[] for _ in inputs]
    rows = zip(output.sequences[:, given:].tolist(), output.sequences_scores.tolist(), strict=True)
    for row, (ids, score) in enumerate(rows):
        for length, token in enumerate(ids, 1):
            if token in stops:
                finished[row // beams].append(Beam(ids[:length], score))
                break
    return finished


def decoder_start(model: Model) -> int:
    """T5 starts with its padding token, which not every configuration says."""
    start = getattr(model.network.config, "decoder_start_token_id", None)
    if start is None:
        return model.padding_id
    return int(start)
