from collections.abc import Iterator

import click

from ctxrepair.check.preparing import prepare
from ctxrepair.cli.options import format_option
from ctxrepair.cli.output.terminal import print_json
from ctxrepair.feedback import printable
from ctxrepair.index.project import open_project
from ctxrepair.repo.git import Repository, open_repository
from ctxrepair.repo.hooks import lefthook, other_scripts, own_script
from ctxrepair.repo.hooks import setup as hooks
from ctxrepair.repo.hooks.setup import Hook, Way


@click.group()
def command() -> None:
    """Manage the pre-commit hook."""


@command.command()
def install() -> None:
    """Install the hook. One that is there already keeps running."""
    project = open_project()
    hook = hooks.install(project.repo)
    problems = list(_problems(project.repo, hook))
    if hook.way is Way.OWN_SCRIPT:
        chained = ", after the hook that was there" if own_script.earlier_hook(hook.path) else ""
        _say(f"Installed {hook.path}{chained}.")
    elif hook.way is Way.OWN_LEFTHOOK_CONFIG:
        _say(f"Installed in {hook.path}, so that lefthook runs it.")
    elif hook.active:
        _say(f"{hook.path} runs the check already.")
    elif not problems:
        _say(*_what_to_add(project.repo, hook))
    _say(*problems)
    if head := project.repo.head():  # so that the very next commit is checked in time
        prepare(project, project.at_commit(head))


@command.command()
def uninstall() -> None:
    """Remove the hook, and put back the one that was there."""
    repo = open_repository()
    removed = hooks.uninstall(repo)
    for path in removed:
        _say(f"Restored the earlier {path}." if path.exists() else f"Removed {path}.")
    hook = hooks.find_hook(repo)
    if hook.active:
        lead = "The check still runs" if removed else "Nothing was changed"
        _say(f"{lead}. Delete the line that runs `git ctx check` from {hook.path}.")
    elif not removed:
        _say("The hook is not installed.")


@command.command()
@format_option()
def status(output_format: str) -> None:
    """Say whether the hook is installed, and where."""
    repo = open_repository()
    hook = hooks.find_hook(repo)
    problems = list(_problems(repo, hook))
    if output_format == "json":
        details = {"problems": problems} if problems else {}
        print_json({"version": 1, "installed": hook.active, "path": str(hook.path), **details})
    else:
        _say(f"The hook is installed in {hook.path}." if hook.active else "The hook is not installed.")
        _say(*problems)


def _what_to_add(repo: Repository, hook: Hook) -> Iterator[str]:
    if hook.way is Way.THEIR_CONFIG:
        yield f"Nothing was changed, since {hook.path} is your own. Merge this into it, for lefthook to run:"
        yield from (f"  {line}" for line in lefthook.command_to_add().splitlines())
        return
    link = hooks.link_to_folder(repo)
    why = f"is behind the link {link}" if link else "is shared with your team"
    yield f"Nothing was changed, since {hook.path} {why}."
    if not other_scripts.is_shell(other_scripts.content_of(hook.path)):
        yield "It is no shell script. Make it run `git ctx check --hook`, and fail if that exits 4."
        return
    if hook.path.exists():
        yield "Add this line to it, above any `exit` or `exec`:"
    else:
        yield "Create it as an executable shell script, with this line:"
    yield f"  {other_scripts.LINE_TO_ADD}"


def _problems(repo: Repository, hook: Hook) -> Iterator[str]:
    """What is wrong with a set-up that looks installed, each with its cure."""
    if hook.way is Way.THEIR_SCRIPT:
        script = other_scripts.content_of(hook.path)
        if other_scripts.ends_before_check(script):
            yield f"{hook.path} ends before it reaches the check. Move that line above its `exit` or `exec`."
        if other_scripts.hides_failures(script):
            yield f"The check's line in {hook.path} hides failures of the command before it. Replace it with:"
            yield f"  {other_scripts.LINE_TO_ADD}"
    for path in hooks.own_scripts(repo):
        earlier = own_script.earlier_hook(path)
        if path.suffix == ".old":
            yield f"Lefthook renamed the hook to {path}, where it does not run. Run `git ctx hook install`."
        elif hooks.wraps_lefthook(path):
            yield "Lefthook will displace it when its configuration changes. Run `git ctx hook install`."
        elif earlier and other_scripts.calls_check(other_scripts.content_of(earlier)):
            yield f"{earlier} runs the check too, so it runs twice. Run `git ctx hook uninstall`."


def _say(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line))
