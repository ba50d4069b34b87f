"""Tab completion. A name from the repository is always quoted, so pressing Enter cannot run it."""

import os
import re

import click
from click.shell_completion import CompletionItem, get_completion_class

from ctxrepair.errors import CtxError
from ctxrepair.feedback import quiet

MOST_COMPLETIONS = 200

# Click's own script for bash inserts names as they are. Those for zsh and fish let the shell quote them.
_BASH = r"""
_git_ctx_completion() {
    local IFS=$'\n' kind value
    COMPREPLY=()
    while IFS=, read -r kind value; do
        case $kind in
            dir) compopt -o dirnames ;;
            file) compopt -o default ;;
            plain)
                if [[ ${COMP_WORDS[COMP_CWORD]} != *[\'\"]* ]]; then
                    printf -v value %q "$value"
                elif [[ $value == *[![:alnum:]_./#-]* ]]; then
                    continue # inside the user's own quotes, ours would not hold
                fi
                COMPREPLY+=("$value") ;;
        esac
    done < <(env COMP_WORDS="${COMP_WORDS[*]}" COMP_CWORD="$COMP_CWORD" \
        _GIT_CTX_COMPLETE=bash_complete _GIT_CTX_QUOTES=1 "$1")
    return 0
}
complete -F _git_ctx_completion git-ctx
"""

# Git's own completion hands `git ctx ...` to these functions; the scripts above cover `git-ctx ...`.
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
    click.echo(_script(shell) + _THROUGH_GIT[shell])


def _script(shell: str) -> str:
    if shell == "bash":
        return _BASH
    completion = get_completion_class(shell)
    assert completion
    return completion(command, {}, "git-ctx", "_GIT_CTX_COMPLETE").source()


def complete_target(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    """Methods by name, or else the shell's own completion of files."""
    if not typed.isprintable():  # the answer is read line by line
        return []
    names = _names_starting_with(typed) if typed and "/" not in typed else []
    if os.environ.get("_GIT_CTX_COMPLETE") == "bash_complete" and "_GIT_CTX_QUOTES" not in os.environ:
        # A saved copy of Click's script is asking, and it quotes nothing.
        names = [name for name in names if re.fullmatch(r"[\w./#-]+", name)]
    return list(map(CompletionItem, names[:MOST_COMPLETIONS])) or [CompletionItem(typed, type="file")]


def _names_starting_with(typed: str) -> list[str]:
    """They come from the last index, since a key press cannot wait for a new one."""
    from ctxrepair.check.dismissals import without_parameters
    from ctxrepair.index.project import open_project

    try:
        with quiet():
            index = open_project().last_index()
    except CtxError:
        return []
    if index is None:
        return []
    names: set[str] = set()
    for method in map(index.method, range(len(index))):
        names.update(map(without_parameters, (method.short, method.symbol, method.name)))
    return sorted(name for name in names if name.startswith(typed) and name.isprintable())
