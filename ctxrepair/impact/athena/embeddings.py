"""Athena's vectors from a neural encoder: one a method, propagated over the graph.

torch is imported only to embed a method that was never seen before.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ctxrepair.errors import CtxError, ModelUnavailable
from ctxrepair.feedback import notice, plural, progress
from ctxrepair.impact.athena import propagation
from ctxrepair.index import tables
from ctxrepair.index.index import Index
from ctxrepair.index.project import Project
from ctxrepair.models.catalog import load_catalog
from ctxrepair.models.download import fetch, fingerprint
from ctxrepair.models.local.device import choose_device, expected_device
from ctxrepair.models.spec import ModelSpec
from ctxrepair.repo.settings import Settings
from ctxrepair.store.cache import digest
from ctxrepair.syntax.language import Language

VERSION = 1  # of what an encoder is fed, and of how its output is pooled
LEXICAL = "lexical"
STORED_AS = np.float16  # half the cache, and cosines move by less than 0.001
FILES_PER_READ = 500
METHODS_PER_ROUND = 4096  # sorted by length together
METHODS_PER_SAVE = 128  # what an interruption can lose

Code = tuple[Language, str]  # a method's


def choose_encoder(name: str, settings: Settings) -> str:
    """`auto` is the GPU's encoder if there is a GPU and the weights can be had, since a CPU is too slow."""
    if name != "auto":
        return name if name == LEXICAL else _spec(name).name
    try:
        if expected_device(settings.device) == "cpu" or (name := load_catalog().gpu_encoder) == LEXICAL:
            return LEXICAL
        spec = _spec(name)
        fetch(spec, spec.checkpoint)
    except ModelUnavailable as problem:
        notice(f"using the lexical encoder (`git config ctx.encoder lexical` silences this): {problem}")
        return LEXICAL
    return name


def propagated_embeddings(project: Project, index: Index, encoder: str, propagate: bool = True) -> np.ndarray:
    """One row of unit length for each method of the index."""
    spec = _spec(encoder)
    fetch(spec, spec.checkpoint)
    model_key = digest(VERSION, fingerprint(spec, spec.checkpoint), spec.input_tokens)
    kind, key = f"propagated{propagation.VERSION}", digest(model_key, index.key, tables.VERSION, propagate)
    if stored := project.cache.load_arrays(kind, key):
        return stored["vectors"]
    if not len(index):
        return np.zeros((0, 1), np.float32)

    vectors, device = _embeddings(project, index, spec, f"embedding.{model_key}")
    if propagate:
        from ctxrepair.models.local import sparse

        vectors = sparse.propagate(*propagation.build_propagation(index).matrices(), vectors, device)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    if not project.replaying:
        project.cache.save_arrays(kind, key, {"vectors": vectors})
    return vectors


def _spec(name: str) -> ModelSpec:
    catalog = load_catalog()
    if name in catalog.tables and (spec := catalog.find(name)).is_encoder:
        return spec
    names = ["auto", LEXICAL, *(spec.name for spec in catalog.specs() if spec.is_encoder)]
    raise CtxError(f"there is no encoder '{name}'; name one of {', '.join(names)}")


def _embeddings(project: Project, index: Index, spec: ModelSpec, kind: str) -> tuple[np.ndarray, str]:
    """The vectors, and the device that is in use by now."""
    keys = _method_keys(project, index)
    found = project.cache.get_many(kind, {key for own in keys.values() for key in own})
    unfinished = [path for path, own in keys.items() if not all(key in found for key in own)]
    missing = {
        key: code
        for path, methods in _read_methods(index, unfinished)
        for key, code in zip(keys[path], methods, strict=True)
        if key not in found
    }
    if missing:
        label = f"Embedding {plural(len(missing), 'method')} with {spec.name}"
        fresh = progress(_embed(spec, project.settings, missing), label, len(missing))
        while batch := dict(islice(fresh, METHODS_PER_SAVE)):
            project.cache.put_many(kind, batch)
            found |= batch
    rows = b"".join(found[key] for own in keys.values() for key in own)
    vectors = np.frombuffer(rows, STORED_AS).reshape(len(index), -1).astype(np.float32)
    return vectors, choose_device(project.settings.device) if missing else "cpu"


def _method_keys(project: Project, index: Index) -> dict[str, list[str]]:
    """For each file, a digest of each method's code. Only files never seen before are parsed for it."""
    kind = f"method_keys{tables.VERSION}"
    files = {each.path: digest(each.path, each.blob) for each in index.entries if index.methods_in(each.path)}
    stored = project.cache.get_many(kind, files.values())
    fresh = {
        files[path]: " ".join(digest(language.name, text) for language, text in methods).encode()
        for path, methods in _read_methods(index, [path for path, key in files.items() if key not in stored])
    }
    project.cache.put_many(kind, fresh)
    stored |= fresh
    return {path: stored[key].decode().split() for path, key in files.items()}


def _read_methods(index: Index, paths: list[str]) -> Iterator[tuple[str, list[Code]]]:
    for start in range(0, len(paths), FILES_PER_READ):
        from ctxrepair.syntax.extract import outline_file
        from ctxrepair.syntax.languages import language_of

        for path, content in index.snapshot.read_many(paths[start : start + FILES_PER_READ]).items():
            language = language_of(path)
            assert language and content  # or the index would list no methods in it
            outline = outline_file(language, path, content)
            yield path, [(language, outline.code_of(method)) for method in outline.methods]


def _embed(spec: ModelSpec, settings: Settings, methods: dict[str, Code]) -> Iterator[tuple[str, bytes]]:
    from ctxrepair.models.local.encoders import embed, prepare
    from ctxrepair.models.local.loading import load

    model, keys = load(spec, spec.checkpoint, settings.device), list(methods)
    for start in range(0, len(keys), METHODS_PER_ROUND):
        some = keys[start : start + METHODS_PER_ROUND]
        inputs = [prepare(spec, model.tokenizer, *methods[key]) for key in some]
        for number, vector in embed(spec, model, inputs):
            if not np.isfinite(vector).all():
                raise ModelUnavailable(f"{spec.name} overflows; set half_precision = false in models.toml")
            yield some[number], vector.astype(STORED_AS).tobytes()
