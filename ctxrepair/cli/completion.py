import click
from click.shell_completion import CompletionItem, get_completion_class

from ctxrepair.errors import CtxError
from ctxrepair.feedback import quiet

MOST_COMPLETIONS = 200

# Git's own completion hands `git ctx ...` to these functions; click's script covers `git-ctx ...`.
_THROUGH_GIT = {
    "bash": """
_git_ctx() {
    local first=${__git_cmd_idx:-1}
    local COMP_WORDS=(git-ctx "${COMP_WORDS[@]:first+1}") COMP_CWORD=$((COMP_CWORD - first))
    _git_ctx_completion git-ctx
}""",
    "zsh": """
_git-ctx() {
    words[1]=git-ctx
    _git_ctx_completion
}
zstyle ':completion:*:*:git:*' user-commands ctx:'finish a change'""",
    "fish": """
complete --command git --no-files --condition '__fish_seen_subcommand_from ctx' \\
    --arguments '(complete --do-complete (commandline -cp | string replace -r "^.*?\\bctx\\b" git-ctx))'""",
}


@click.command()
@click.argument("shell", type=click.Choice(list(_THROUGH_GIT)))
def command(shell: str) -> None:
    """Print the completion script for a shell.

    \b
    bash, zsh:  eval "$(git ctx completion bash)"
    fish:       git ctx completion fish | source
    """
    completion = get_completion_class(shell)
    assert completion
    click.echo(completion(command, {}, "git-ctx", "_GIT_CTX_COMPLETE").source() + _THROUGH_GIT[shell])


def complete_target(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    """Names come from the last index, since a key press cannot wait for a new one."""
    from ctxrepair.index.project import open_project

    try:
        with quiet():
            index = open_project().last_index()
    except CtxError:
        index = None
    methods = map(index.method, range(len(index))) if index and typed and "/" not in typed else ()
    spellings = (name.partition("(")[0] for each in methods for name in (each.short, each.symbol, each.name))
    names = sorted({name for name in spellings if name.startswith(typed) and name.isprintable()})
    return list(map(CompletionItem, names[:MOST_COMPLETIONS])) or [CompletionItem(typed, type="file")]
