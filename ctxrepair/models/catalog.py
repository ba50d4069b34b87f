"""The models that can be named: the shipped `models.toml`, overridden key by key by the user's own."""

from pathlib import Path
from typing import Any, NamedTuple

from ctxrepair.errors import CtxError
from ctxrepair.models.schema import Table, read_file, read_model
from ctxrepair.models.spec import Checkpoint, ModelSpec
from ctxrepair.packaged import packaged

FOLDER_DESCRIPTION = "model.toml"  # `git ctx train fix` leaves one in its folder


class Catalog(NamedTuple):
    tables: dict[str, Table]
    fix: list[str]
    gpu_encoder: str

    def specs(self) -> list[ModelSpec]:
        return [self.find(name) for name in self.tables]

    def find(self, name: str) -> ModelSpec:
        """The model of that name, or else the trained folder at that path."""
        if name in self.tables:
            return _spec(name, self.tables[name])
        if is_trained_folder(name):
            return _spec(name, {"folder": Path(name).expanduser().absolute()})
        raise CtxError(
            f"there is no model '{name}'; name one of {', '.join(self.tables)}, "
            "or the path of a folder from `git ctx train fix`"
        )


def user_file() -> Path:
    from platformdirs import user_config_path

    return user_config_path("ctxrepair", appauthor=False) / "models.toml"


def is_trained_folder(path: str) -> bool:
    return bool(path) and (Path(path).expanduser() / FOLDER_DESCRIPTION).is_file()


def load_catalog() -> Catalog:
    tables, defaults = read_file(packaged("models.toml"))
    if (path := user_file()).exists():
        own_tables, own_defaults = read_file(path)
        defaults |= own_defaults
        for name, table in own_tables.items():
            tables[name] = _overridden(tables.get(name, {}), table)
    return Catalog(tables, defaults["fix"], defaults["gpu_encoder"])


def _overridden(base: Table, own: Table) -> Table:
    # Another source has other revisions and another size.
    stale = ("hub", "folder", "revision", "download_mb") if own.keys() & {"hub", "folder"} else ()
    return {key: value for key, value in base.items() if key not in stale} | own


def _spec(name: str, table: Table) -> ModelSpec:
    if "folder" in table and (description := table["folder"] / FOLDER_DESCRIPTION).is_file():
        # The folder knows its format better than a shipped entry whose name it takes.
        described = read_model(description)
        table = described | table | {"format": described.get("format", table.get("format"))}
    values: dict[str, Any] = {"checkpoints": {}} | table
    source = {key: values.pop(key) for key in Checkpoint._fields if key in values}
    if not values.get("format"):
        raise CtxError(f'{user_file()}: the model {name} has no format; add one, as in format = "causal"')
    if values["checkpoints"]:
        values.setdefault("windows", tuple(values["checkpoints"]))
    spec = ModelSpec(name=name, checkpoint=Checkpoint(**source), **values)
    if not all(checkpoint.hub or checkpoint.folder for checkpoint in spec.all_checkpoints()):
        raise CtxError(
            f'{user_file()}: the model {name} has no source; add hub = "OWNER/NAME" or folder = "PATH"'
        )
    return spec
