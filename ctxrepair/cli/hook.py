import click

from ctxrepair.cli.common import format_option, print_json
from ctxrepair.feedback import printable
from ctxrepair.index.history import read_history
from ctxrepair.index.project import open_project
from ctxrepair.repo import hook as hooks
from ctxrepair.repo.git import open_repository


@click.group()
def command() -> None:
    """Manage the pre-commit hook."""


@command.command()
def install() -> None:
    """Install the hook. One that is there already keeps running."""
    project = open_project()
    hook = hooks.find_hook(project.repo)
    if hook.called_by_hand:
        _say(f"{hook.path} runs the check already.")
    elif hook.managed:
        _say(f"Nothing was changed, since {hook.path} is shared with your team. Add this line to it:")
        _say(f"  {hooks.LINE_TO_ADD}")
    else:
        hooks.install(hook)
        _say(f"Installed {hook.path}{', after the hook that was there' if hook.earlier.exists() else ''}.")
    if head := project.repo.head():  # so that the very next commit is checked in time
        project.index(project.at_commit(head))
        read_history(project, head)


@command.command()
def uninstall() -> None:
    """Remove the hook, and put back the one that was there."""
    hook = hooks.find_hook(open_repository())
    if hook.installed:
        hooks.uninstall(hook)
        _say(f"Restored the earlier {hook.path}." if hook.path.exists() else f"Removed {hook.path}.")
    elif hook.called_by_hand:
        _say(f"Nothing was changed. Delete the line that runs `git ctx check` from {hook.path}.")
    else:
        _say("The hook is not installed.")


@command.command()
@format_option()
def status(output_format: str) -> None:
    """Say whether the hook is installed, and where."""
    hook = hooks.find_hook(open_repository())
    active = hook.installed or hook.called_by_hand
    if output_format == "json":
        print_json({"version": 1, "installed": active, "path": str(hook.path)})
    else:
        _say(f"The hook is installed in {hook.path}." if active else "The hook is not installed.")


def _say(text: str) -> None:
    click.echo(printable(text))
