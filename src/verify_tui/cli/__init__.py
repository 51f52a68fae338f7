"""The command line. Commands import what they need when they run, so that `--help` stays quick."""

import io
import os
import sys
from pathlib import Path

import click

from . import airgap, contracts, drafts, incidents, manage, overview, rulings, serve, setup


class _Commands(click.Group):
    """With no command, the arguments are files to open in the app."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if garbled := next(filter(_is_garbled, args), None):
            shown = repr(os.fsencode(garbled))[1:]
            raise click.UsageError(f"An argument is not UTF-8: {shown}. Set the terminal or the script to UTF-8.")
        first = args[0] if args else ""
        if first not in (*self.commands, "--help", "-h", "--version") and not ctx.resilient_parsing:
            mistyped = first.isidentifier() and not Path(first).exists()  # click then suggests the nearest command
            args = args if mistyped else ["app", *args]
        return super().parse_args(ctx, args)


def _is_garbled(argument: str) -> bool:
    """Its encoding could only be guessed. A file with such a name is left to whatever opens it."""
    return any("\ud800" <= character <= "\udfff" for character in argument) and not os.path.lexists(argument)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="verify-tui")
def cli() -> None:
    """Check claims about contracts and traces offline, one verified step at a time.

    `verify-tui [FILE...]` opens the full-screen app.

    Exit codes: 0 pass, 1 fail, 2 bad usage or input, 3 uncertain, 4 refused.
    """


for _module in (contracts, drafts, overview, incidents, rulings, manage, serve, setup, airgap):
    for _command in _module.COMMANDS:
        cli.add_command(_command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a redirected stream on Windows is not UTF-8
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        # Click would exit with 1 after Ctrl+C or a closed pipe, and here 1 means that the claim failed.
        sys.exit(cli.main(prog_name="verify-tui", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(2)
    except click.Abort:
        sys.exit(130)
    except Exception as error:
        sys.exit(_report(error))


def _report(error: Exception) -> int:
    from verify_tui.presentation import printable
    from verify_tui.schema import VerifyError

    from .output import discard

    if isinstance(error, VerifyError):
        click.echo(f"verify-tui: {printable(str(error))}", err=True)
    elif isinstance(error, OSError):
        click.echo(printable(f"verify-tui: {error.filename or 'output'}: {error.strerror}."), err=True)
        discard(1)
    else:
        sys.excepthook(type(error), error, error.__traceback__)
    return 2
