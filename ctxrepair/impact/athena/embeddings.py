"""Athena's vectors from a neural encoder: one a method, propagated over the graph.

torch is imported only to embed a method that was never seen before.
"""

from collections.abc import Iterator, Set
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from ctxrepair.batches import batches
from ctxrepair.errors import CtxError, ModelUnavailable
from ctxrepair.feedback import notice, plural, progress
from ctxrepair.impact.athena import LEXICAL, propagation
from ctxrepair.index import tables
from ctxrepair.index.index import Index
from ctxrepair.index.project import Project
from ctxrepair.models.catalog import load_catalog
from ctxrepair.models.defaults import may_use_gpu_encoder
from ctxrepair.models.download import fetch, fingerprint
from ctxrepair.models.local.device import choose_device, expected_device
from ctxrepair.models.spec import ModelSpec
from ctxrepair.repo.settings import Settings
from ctxrepair.store.cache import digest
from ctxrepair.syntax.language import Language

VERSION = 1  # of what an encoder is fed, and of how its output is pooled
STORED_AS = np.float16  # half the cache, and cosines move by less than 0.001
FILES_PER_READ = 500
METHODS_PER_ROUND = 4096  # sorted by length together
METHODS_PER_SAVE = 128  # what an interruption can lose


class MethodCode(NamedTuple):
    language: Language
    text: str


def choose_encoder(name: str, settings: Settings) -> str:
    """`auto` is the GPU's encoder if there is a GPU and the user has or wants it, since a CPU is too slow."""
    if name == LEXICAL:
        return LEXICAL
    if name != "auto":
        return _encoder_spec(name).name
    try:
        if expected_device(settings.device) == "cpu":
            return LEXICAL
        catalog = load_catalog()
        if catalog.gpu_encoder == LEXICAL:
            return LEXICAL
        spec = _encoder_spec(catalog.gpu_encoder)
        if not may_use_gpu_encoder(catalog, spec):
            return LEXICAL
        fetch(spec, spec.checkpoint)
        return spec.name
    except ModelUnavailable as problem:
        notice(f"using the lexical encoder (`git config ctx.encoder lexical` silences this): {problem}")
        return LEXICAL


def propagated_embeddings(project: Project, index: Index, encoder: str, propagate: bool = True) -> np.ndarray:
    """One row of unit length for each method of the index."""
    spec = _encoder_spec(encoder)
    fetch(spec, spec.checkpoint)
    model_key = digest(VERSION, fingerprint(spec, spec.checkpoint), spec.input_tokens)
    kind = f"propagated{propagation.VERSION}"
    key = digest(model_key, index.key, tables.VERSION, propagate)
    if stored := project.cache.load_arrays(kind, key):
        return stored["vectors"]
    if not len(index):
        return np.zeros((0, 1), np.float32)

    vectors, device = _embeddings(project, index, spec, f"embedding.{model_key}")
    if propagate:
        from ctxrepair.models.local import sparse

        links, members = propagation.build_propagation(index).matrices()
        vectors = sparse.propagate(links, members, vectors, device)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    if not project.replaying:
        project.cache.save_arrays(kind, key, {"vectors": vectors})
    return vectors


def _encoder_spec(name: str) -> ModelSpec:
    catalog = load_catalog()
    if catalog.knows(name) and (spec := catalog.find(name)).is_encoder:
        return spec
    encoders = [spec.name for spec in catalog.specs() if spec.is_encoder]
    raise CtxError(
        f"there is no encoder '{name}'; name one of {', '.join(['auto', LEXICAL, *encoders])}, "
        "or the path of a folder from `git ctx train encoder`"
    )


def _embeddings(project: Project, index: Index, spec: ModelSpec, kind: str) -> tuple[np.ndarray, str]:
    """A vector for each method, from the cache where it can be, and the device that is in use by now."""
    keys_by_path = _method_keys(project, index)
    keys = list(chain.from_iterable(keys_by_path.values()))
    vectors_by_key = project.cache.get_many(kind, set(keys))

    device = "cpu"
    if missing := _methods_to_embed(index, keys_by_path, known=vectors_by_key.keys()):
        label = f"Embedding {plural(len(missing), 'method')} with {spec.name}"
        embedded = progress(_embed(spec, project.settings, missing), label, len(missing))
        while batch := dict(islice(embedded, METHODS_PER_SAVE)):
            project.cache.put_many(kind, batch)
            vectors_by_key |= batch
        device = choose_device(project.settings.device)

    rows = b"".join(vectors_by_key[key] for key in keys)
    vectors = np.frombuffer(rows, STORED_AS).reshape(len(index), -1)
    return vectors.astype(np.float32), device


def _method_keys(project: Project, index: Index) -> dict[str, list[str]]:
    """For each file, a digest of each method's code. Only files never seen before are parsed for it."""
    kind = f"method_keys{tables.VERSION}"
    file_keys = {}
    for entry in index.entries:
        if index.methods_in(entry.path):
            file_keys[entry.path] = digest(entry.path, entry.blob)
    stored = project.cache.get_many(kind, file_keys.values())

    unseen_paths = [path for path, key in file_keys.items() if key not in stored]
    computed = {}
    for path, methods in _read_methods(index, unseen_paths):
        method_keys = [digest(method.language.name, method.text) for method in methods]
        computed[file_keys[path]] = " ".join(method_keys).encode()
    project.cache.put_many(kind, computed)
    stored |= computed
    return {path: stored[key].decode().split() for path, key in file_keys.items()}


def _methods_to_embed(
    index: Index, keys_by_path: dict[str, list[str]], known: Set[str]
) -> dict[str, MethodCode]:
    """The code of each method whose key is not known, by that key."""
    paths = [path for path, keys in keys_by_path.items() if not set(keys) <= known]
    missing = {}
    for path, methods in _read_methods(index, paths):
        for key, method in zip(keys_by_path[path], methods, strict=True):
            if key not in known:
                missing[key] = method
    return missing


def _read_methods(index: Index, paths: list[str]) -> Iterator[tuple[str, list[MethodCode]]]:
    if not paths:  # a warm query imports no parser
        return
    from ctxrepair.syntax.extract import outline_file
    from ctxrepair.syntax.languages import language_in

    for batch in batches(paths, FILES_PER_READ):
        for path, content in index.snapshot.read_many(batch).items():
            language = language_in(index.snapshot, path)
            assert language and content  # or the index would list no methods in it
            outline = outline_file(language, path, content)
            yield (
                path,
                [MethodCode(outline.parsed.language, outline.code_of(method)) for method in outline.methods],
            )


def _embed(
    spec: ModelSpec, settings: Settings, methods: dict[str, MethodCode]
) -> Iterator[tuple[str, bytes]]:
    """Each method's key with its vector, as the cache stores it."""
    from ctxrepair.models.local.encoders import embed, prepare
    from ctxrepair.models.local.loading import load

    model = load(spec, spec.checkpoint, settings.device)
    all_keys = list(methods)
    for keys in batches(all_keys, METHODS_PER_ROUND):
        inputs = [prepare(spec, model.tokenizer, methods[key].language, methods[key].text) for key in keys]
        for position, vector in embed(spec, model, inputs):
            if not np.isfinite(vector).all():
                raise ModelUnavailable(f"{spec.name} overflows; set half_precision = false in models.toml")
            yield keys[position], vector.astype(STORED_AS).tobytes()
