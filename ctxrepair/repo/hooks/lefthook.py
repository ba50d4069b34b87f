"""Running under lefthook, which renames any other hook whenever its configuration changes.

So the check goes where lefthook keeps each person's own commands: `lefthook-local.yml`.
"""

import json
import re
import shlex
import sys
from pathlib import Path

from ctxrepair.files import write_atomically, write_file
from ctxrepair.repo.git import Repository
from ctxrepair.repo.hooks.other_scripts import calls_check, content_of

_HEADER = "# Written by `git ctx hook install`. `git ctx hook uninstall` deletes it.\n"
_COMMAND = "pre-commit:\n  commands:\n    git-ctx:\n      run: "
_OUR_FILE = re.compile(re.escape(_HEADER + _COMMAND).encode() + rb".*\n")
_IGNORE_RULE = b"\n# Added by `git ctx hook install`\n/%b\n"


def wrote(hook: Path) -> bool:
    return b'call_lefthook run "pre-commit"' in content_of(hook)


def config_with_check(root: Path) -> Path | None:
    """The team's configuration comes first."""
    for path in (*_configs(root, "lefthook"), *_configs(root, "lefthook-local")):
        if calls_check(_pre_commit_section(path)):
            return path
    return None


def local_config(root: Path) -> Path:
    """The one that there is, or else the name for it. Older versions want its dot to match the team's."""
    dot = "." if any(path.name.startswith(".") for path in _configs(root, "lefthook")) else ""
    return next(iter(_configs(root, "lefthook-local")), root / f"{dot}lefthook-local.yml")


def is_ours(config: Path) -> bool:
    """Once a person has added to it, it is theirs."""
    return not config.is_symlink() and bool(_OUR_FILE.fullmatch(content_of(config)))


def command_to_add() -> str:
    # Naming the interpreter makes it work on an IDE's bare PATH. Only exit 4 stops a commit.
    run = f"{shlex.quote(sys.executable)} -P -m ctxrepair check --hook || [ $? -ne 4 ]"
    return f"{_COMMAND}{json.dumps(run, ensure_ascii=False)}\n"


def install(repo: Repository, config: Path) -> None:
    write_atomically(config, (_HEADER + command_to_add()).encode())
    rules = _private_ignore_file(repo)
    if rules and not repo.git("check-ignore", "--", config.name, check=False):
        rules.parent.mkdir(exist_ok=True)
        write_file(rules, content_of(rules) + _IGNORE_RULE % config.name.encode())


def uninstall(repo: Repository, config: Path) -> None:
    config.unlink()
    rules, rule = _private_ignore_file(repo), _IGNORE_RULE % config.name.encode()
    if rules and rule in content_of(rules):
        before, _, after = content_of(rules).partition(rule)
        separator = b"\n" if after and not before.endswith(b"\n") else b""
        write_file(rules, before + separator + after)


def _pre_commit_section(config: Path) -> bytes:
    """A check before a push is no check of a commit. A file that cannot be parsed counts whole."""
    import tomllib

    import yaml

    content = content_of(config)
    try:
        hooks = tomllib.loads(content.decode()) if config.suffix == ".toml" else yaml.safe_load(content)
        return json.dumps(hooks.get("pre-commit"), indent=0, default=str).encode()
    except (ValueError, yaml.YAMLError, AttributeError, TypeError):
        return content


def _private_ignore_file(repo: Repository) -> Path | None:
    """None if it is behind a link."""
    path = repo.common_dir.resolve() / "info" / "exclude"
    return path if path.resolve() == path else None


def _configs(root: Path, stem: str) -> list[Path]:
    found = []
    for name in (stem, f".{stem}", f".config/{stem}"):
        for extension in ("yml", "yaml", "json", "jsonc", "toml"):
            path = root / f"{name}.{extension}"
            if path.exists() or path.is_symlink():
                found.append(path)
    return found
