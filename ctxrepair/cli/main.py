"""The entry point: finds the command, runs it, and turns a failure into one message."""

# Importing is most of a quick command's time, so Ctrl-C often comes before `run` can watch for it.
try:
    from ctxrepair import interrupts

    with interrupts.postponed():
        import atexit
        import gc
        import io
        import os
        import signal
        import sys
        from contextlib import suppress
        from importlib import import_module
        from typing import Any, NoReturn

        import click

        from ctxrepair import __version__
        from ctxrepair.errors import CtxError
        from ctxrepair.feedback import printable
        from ctxrepair.questions import questions_allowed
except KeyboardInterrupt:
    raise SystemExit(130) from None

EXIT_BAD_INPUT, EXIT_BUG, EXIT_INTERRUPTED, EXIT_CLOSED_PIPE = 2, 3, 130, 141

# Each is a module that defines `command`. Only the one in use is imported.
COMMANDS = (
    "impact",
    "uses",
    "fix",
    "check",
    "dismiss",
    "hook",
    "index",
    "models",
    "mcp",
    "lsp",
    "completion",
)
TRAIN_COMMANDS = ("impact", "lists", "check", "fix", "edits", "judge", "encoder")
EVAL_COMMANDS = ("impact", "fix", "check")
QUICK_COMMANDS = ("impact", "uses", "check")  # they leave no file open and nothing to clean up
ASKING_COMMANDS = ("impact", "fix", "index", "train")  # in a terminal, they may offer to download a model

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # from malloc.h
KEPT_BYTES = 2**25  # the most that glibc takes for the second


class LazyGroup(click.Group):
    def __init__(self, *args: Any, package: str, modules: tuple[str, ...], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.package, self.modules = package, modules

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.modules, *self.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.modules:
            return self.commands.get(cmd_name)
        command: click.Command = import_module(f"{self.package}.{cmd_name}").command
        command.name = cmd_name
        return command


@click.group(
    "git ctx",
    cls=LazyGroup,
    package="ctxrepair.cli.commands",
    modules=COMMANDS,
    invoke_without_command=True,
    subcommand_metavar="[COMMAND] [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, message="git ctx %(version)s")
@click.pass_context
def program(context: click.Context) -> None:
    """Finish a change: find a fix, see what else it affects, and leave nothing out."""
    if context.invoked_subcommand is None:
        click.echo(context.get_help())
    elif context.invoked_subcommand in ASKING_COMMANDS:
        context.with_resource(questions_allowed())


program.add_command(
    LazyGroup(
        "train",
        package="ctxrepair.cli.commands.train",
        modules=TRAIN_COMMANDS,
        help="Train a model on repositories' history.",
    )
)
program.add_command(
    LazyGroup(
        "eval",
        package="ctxrepair.cli.commands.evaluate",
        modules=EVAL_COMMANDS,
        help="Measure how often the answers are right.",
    )
)


@program.command("help")
@click.argument("names", metavar="[COMMAND]...", nargs=-1)
@click.pass_context
def show_help(context: click.Context, names: tuple[str, ...]) -> None:
    """Show the help of a command."""
    context = context.find_root()
    for name in names:
        group = context.command
        command = group.get_command(context, name) if isinstance(group, click.Group) else None
        if command is None:
            raise CtxError(f"there is no command '{' '.join(names)}'; `git ctx help` lists them")
        context = click.Context(command, context, name)
    click.echo(context.get_help())


def main(arguments: list[str]) -> int:
    """Run a command and return its exit code."""
    try:
        code = program.main(arguments, "git ctx", complete_var="_GIT_CTX_COMPLETE", standalone_mode=False)
        sys.stdout.flush()
        return code if isinstance(code, int) else 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return EXIT_BAD_INPUT
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        advice = f" See `{context.command_path} -h`." if context else ""
        return _fail([error.format_message() + advice], EXIT_BAD_INPUT)
    except CtxError as error:
        return _fail(error.lines, EXIT_BAD_INPUT)
    except (click.Abort, KeyboardInterrupt):
        return EXIT_INTERRUPTED
    except (BrokenPipeError, SystemExit) as error:
        # click answers a closed pipe with exit code 1, which means something else here.
        if isinstance(error, SystemExit) and error.code != 1:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return EXIT_CLOSED_PIPE
    except OSError as error:
        return _fail([str(error)], EXIT_BAD_INPUT)
    except Exception as error:
        if os.environ.get("CTXREPAIR_DEBUG"):
            raise
        message = f"internal error: {error!r}; set CTXREPAIR_DEBUG=1 for a traceback to report"
        return _fail([message], EXIT_BUG)


def _fail(lines: list[str], code: int) -> int:
    if interrupts.pressed():  # which is the real cause: it ends Git too, and breaks off imports
        return EXIT_INTERRUPTED
    print("git ctx:", "\n".join(map(printable, lines)), file=sys.stderr)
    return code


def run() -> NoReturn:
    try:
        try:
            interrupts.watch()
            _prepare_process()
            code = main(sys.argv[1:])
        finally:
            signal.signal(signal.SIGINT, lambda *_: os._exit(EXIT_INTERRUPTED))  # the clean-ups have run
    except BaseException:
        if not interrupts.pressed():
            raise
    _leave(EXIT_INTERRUPTED if interrupts.pressed() else code)


def _leave(code: int) -> NoReturn:
    """Python takes 20 ms to dismantle itself. A quick command skips that, unless it has had workers."""
    if _is_quick() and "multiprocessing" not in sys.modules:
        with suppress(OSError, AttributeError):  # a stream may be closed
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(code)
    gc.freeze()  # or else Python collects every module's objects on its way out
    sys.exit(code)


def _prepare_process() -> None:
    # In its last moments Python runs no handlers, and the signal would kill a command that has succeeded.
    atexit.register(signal.signal, signal.SIGINT, signal.SIG_IGN)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Starting OpenBLAS's idle threads costs more than a warm query's arithmetic.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)  # parsing makes many small objects and few cycles
    if _is_quick():
        _keep_freed_memory()


def _is_quick() -> bool:
    return bool(sys.argv[1:2]) and sys.argv[1] in QUICK_COMMANDS


def _keep_freed_memory() -> None:
    """glibc hands each large array back to the system, and a fresh page costs more than its sums."""
    import ctypes

    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(M_MMAP_THRESHOLD, KEPT_BYTES)
        mallopt(M_TRIM_THRESHOLD, KEPT_BYTES)
