"""Where the check belongs among a repository's hooks, and installing it there."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from ctxrepair.errors import CtxError
from ctxrepair.files import locked
from ctxrepair.repo.git import Repository
from ctxrepair.repo.hooks import framework, lefthook, other_scripts, own_script
from ctxrepair.repo.hooks.other_scripts import content_of

# Git's name for the hook, and what the pre-commit framework and lefthook rename it to.
_NAMES = ("pre-commit", "pre-commit.legacy", "pre-commit.old")


class Way(Enum):
    """How the check gets to run. Only the first two are ours to write."""

    OWN_SCRIPT = auto()
    OWN_LEFTHOOK_CONFIG = auto()
    THEIR_SCRIPT = auto()
    THEIR_CONFIG = auto()


@dataclass(frozen=True)
class Hook:
    way: Way
    path: Path  # the file that runs the check, or that would
    active: bool


def hooks_folder(repo: Repository) -> Path:
    """With its links not yet followed."""
    answer = repo.git("rev-parse", "--git-path", "hooks")
    return (repo.root or repo.git_dir) / os.fsdecode(answer[:-1])


def find_hook(repo: Repository) -> Hook:
    folder = Path(os.path.realpath(hooks_folder(repo)))
    path = folder / "pre-commit"
    if folder.exists() and not folder.is_dir():
        raise CtxError(f"core.hooksPath is {folder}, which turns hooks off; unset it with `git config`")
    if folder.name == "_" and any((folder / name).exists() for name in ("h", "husky.sh")):
        return _their_script(folder.parent / path.name)  # husky rewrites its own folder
    if repo.root and lefthook.wrote(path):
        return _under_lefthook(repo.root)
    if config := framework.config_with_check(repo, path):
        return Hook(Way.THEIR_CONFIG, config, active=True)
    if framework.wrote(path):
        path = path.with_suffix(".legacy")  # which it runs before its own hooks
    if link_to_folder(repo):
        return _their_script(path)
    if own_script.is_ours(path):
        return Hook(Way.OWN_SCRIPT, path, active=True)
    if other_scripts.calls_check(content_of(path)) or _is_tracked(repo, path) or folder.name == ".husky":
        return _their_script(path)
    return Hook(Way.OWN_SCRIPT, path, active=False)


def link_to_folder(repo: Repository) -> Path | None:
    """A link inside the repository on the way to the hooks. What it leads to is not ours to change."""
    folder = hooks_folder(repo)
    inside = [place.resolve() for place in (repo.root, repo.common_dir) if place]
    for step in (*reversed(folder.parents), folder):
        if step.is_symlink() and any(step.parent.resolve().is_relative_to(place) for place in inside):
            return step.parent.resolve() / step.name
    return None


def own_scripts(repo: Repository) -> list[Path]:
    """Every copy of our script in the hooks folder, whether it still runs or not."""
    link = link_to_folder(repo)
    if link and _is_tracked(repo, link):  # a clone may point it at another repository's hooks
        return []
    folder = Path(os.path.realpath(hooks_folder(repo)))
    return [folder / name for name in _NAMES if own_script.is_ours(folder / name)]


def install(repo: Repository) -> Hook:
    """Install it where that is ours to do. Either way, the result says how things stand."""
    if (hook := find_hook(repo)).way is Way.OWN_SCRIPT:
        hook.path.parent.mkdir(parents=True, exist_ok=True)
    with _one_at_a_time(repo):
        for path in own_scripts(repo):
            if path.suffix == ".old" or wraps_lefthook(path):
                _remove_script(path)
        hook = find_hook(repo)
        if hook.way is Way.OWN_SCRIPT:
            own_script.install(hook.path)
        elif hook.way is Way.OWN_LEFTHOOK_CONFIG:
            lefthook.install(repo, hook.path)
        elif hook.way is Way.THEIR_CONFIG and hook.active:  # the team has taken the check up since
            _remove_lefthook_config(repo)
        return find_hook(repo)


def uninstall(repo: Repository) -> list[Path]:
    """The files that were removed, or that hold the earlier hook again."""
    with _one_at_a_time(repo):
        removed = own_scripts(repo)
        for path in removed:
            _remove_script(path)
        if config := _remove_lefthook_config(repo):
            removed.append(config)
        return removed


def wraps_lefthook(path: Path) -> bool:
    """Whether our script stands in front of lefthook's, which will displace it."""
    earlier = own_script.earlier_hook(path)
    return bool(earlier and lefthook.wrote(earlier))


def _remove_script(path: Path) -> None:
    own_script.uninstall(path)
    # Lefthook has written its hook anew since, and cannot rename another while this name is taken.
    if path.suffix == ".old" and not path.is_symlink() and lefthook.wrote(path):
        path.unlink()


def _remove_lefthook_config(repo: Repository) -> Path | None:
    if repo.root and lefthook.is_ours(config := lefthook.local_config(repo.root)):
        lefthook.uninstall(repo, config)
        return config
    return None


@contextmanager
def _one_at_a_time(repo: Repository) -> Iterator[None]:
    folder = hooks_folder(repo)  # several repositories may share it
    with locked(folder if folder.is_dir() else repo.common_dir):
        yield


def _under_lefthook(root: Path) -> Hook:
    calling = lefthook.config_with_check(root)
    path = calling or lefthook.local_config(root)
    ours = lefthook.is_ours(path) or not os.path.lexists(path)
    return Hook(Way.OWN_LEFTHOOK_CONFIG if ours else Way.THEIR_CONFIG, path, active=bool(calling))


def _their_script(path: Path) -> Hook:
    script = content_of(path)
    calls = other_scripts.calls_check(script) and not other_scripts.ends_before_check(script)
    return Hook(Way.THEIR_SCRIPT, path, active=calls or own_script.SIGNATURE in script)


def _is_tracked(repo: Repository, path: Path) -> bool:
    if not repo.root or not path.is_relative_to(repo.root):
        return False
    options = ("--literal-pathspecs", "ls-files", "--recurse-submodules")
    return bool(repo.git(*options, "--", str(path), check=False))
