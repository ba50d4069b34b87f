"""The models that can be named: the shipped `models.toml`, overridden key by key by the user's own."""

from pathlib import Path
from typing import NamedTuple

from ctxrepair.errors import CtxError
from ctxrepair.models.schema import Table, read_file, read_model
from ctxrepair.models.spec import Checkpoint, ModelSpec
from ctxrepair.packaged import packaged

FOLDER_DESCRIPTION = "model.toml"  # `git ctx train fix` and `train encoder` leave one in their folder
# What holds for one source only, and is dropped when the user names another.
KEYS_OF_THE_SOURCE = (
    "hub",
    "folder",
    "revision",
    "download_mb",
    "weight",
    "judge_weight",
    "credit_per_token",
)
# With room for a model that thinks aloud, both fit in the 4,096 tokens that local servers often allow.
CHAT_DEFAULTS: Table = {"input_tokens": 2048, "output_tokens": 2048}


class Catalog(NamedTuple):
    tables: dict[str, Table]  # each model's keys, by its name
    default_members: list[str]  # of `fix`, beside the built-in one
    gpu_encoder: str  # what `--encoder auto` takes when there is a GPU
    own_models: list[str]  # the names that the user's file adds
    own_defaults: list[str]  # the keys of `[defaults]` that it sets

    def specs(self) -> list[ModelSpec]:
        return [self.find(name) for name in self.tables]

    def knows(self, name: str) -> bool:
        return name in self.tables or _is_trained_folder(name)

    def find(self, name: str) -> ModelSpec:
        """The model of that name, or else the trained folder at that path."""
        if name in self.tables:
            return _spec(name, self.tables[name])
        if _is_trained_folder(name):
            return _spec(name, {"folder": Path(name).expanduser().absolute()})
        raise CtxError(
            f"there is no model '{name}'; name one of {', '.join(self.tables)}, "
            "or the path of a folder from `git ctx train fix` or `train encoder`"
        )


def user_file() -> Path:
    from platformdirs import user_config_path

    return user_config_path("ctxrepair", appauthor=False) / "models.toml"


def load_catalog() -> Catalog:
    tables, defaults = read_file(packaged("models.toml"))
    user_tables: dict[str, Table] = {}
    user_defaults: Table = {}
    if (path := user_file()).exists():
        user_tables, user_defaults = read_file(path)
    own_models = [name for name in user_tables if name not in tables]
    defaults |= user_defaults
    for name, table in user_tables.items():
        tables[name] = _overridden(tables.get(name, {}), table)
    return Catalog(tables, defaults["fix"], defaults["gpu_encoder"], own_models, list(user_defaults))


def _is_trained_folder(path: str) -> bool:
    return bool(path) and (Path(path).expanduser() / FOLDER_DESCRIPTION).is_file()


def _overridden(shipped: Table, user: Table) -> Table:
    if user.get("format") == "chat":
        return user
    if "hub" in user or "folder" in user:
        shipped = {key: value for key, value in shipped.items() if key not in KEYS_OF_THE_SOURCE}
    return shipped | user


def _spec(name: str, table: Table) -> ModelSpec:
    values: Table = {"checkpoints": {}} | _with_folder_description(table)
    if not values.get("format"):
        example = "chat" if "url" in values else "causal"
        raise CtxError(f'{user_file()}: the model {name} has no format; add one, as in format = "{example}"')
    if values["format"] == "chat":
        _check_server(name, values)
        values = CHAT_DEFAULTS | values
    elif "url" in values:
        raise CtxError(f'{user_file()}: the model {name} has a url, so give it format = "chat"')
    if values["checkpoints"]:
        values.setdefault("windows", tuple(values["checkpoints"]))
    source = {key: values.pop(key) for key in Checkpoint._fields if key in values}
    spec = ModelSpec(name=name, checkpoint=Checkpoint(**source), **values)
    if not all(checkpoint.hub or checkpoint.folder for checkpoint in spec.all_checkpoints()):
        raise CtxError(
            f'{user_file()}: the model {name} has no source; add hub = "OWNER/NAME" or folder = "PATH"'
        )
    return spec


def _check_server(name: str, values: Table) -> None:
    for key, example in [("url", "http://localhost:11434/v1"), ("model", "qwen2.5-coder:7b")]:
        if key not in values:
            raise CtxError(
                f'{user_file()}: the model {name} has no {key}; add one, as in {key} = "{example}"'
            )
    if "hub" in values or "folder" in values:
        raise CtxError(f"{user_file()}: the model {name} is on a server; take out its hub or folder")


def _with_folder_description(table: Table) -> Table:
    """A trained folder supplies the keys that the table lacks."""
    if "folder" not in table or not (table["folder"] / FOLDER_DESCRIPTION).is_file():
        return table
    described = read_model(table["folder"] / FOLDER_DESCRIPTION)
    combined = described | table
    for key in ("format", "folder"):
        # The folder knows these better: its weights may lie inside, and it may take a shipped entry's name.
        if key in described:
            combined[key] = described[key]
    return combined
