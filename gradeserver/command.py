"""The `gradeserver` command."""

import argparse
import os
import sys

import django
from django.core.management import execute_from_command_line

from gradeserver import refusals
from gradeserver.environment import data_folder
from gradeserver.processes.launch import launch
from grading.services.base.job_kinds import QUEUES

COMMANDS = {
    "demo": "try a sample course, kept apart from real data",
    "serve": "run the site and its workers",
    "web": "run only the site",
    "worker": "run only the workers",
}
OTHER_COMMANDS = """other commands:
  backup FILE            write everything to one file, while the site runs
  restore FILE           put a backup in place
  recover_administrator  print a link that sets a new password
  help                   list these and Django's own commands
"""


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "gradeserver.settings")
    word = sys.argv[1] if len(sys.argv) > 1 else "--help"
    try:
        with refusals.told_in_one_line():
            if word in COMMANDS or word.startswith("-"):
                _start(_parser().parse_args(sys.argv[1:] or [word]))
            else:
                django.setup()
                execute_from_command_line(["gradeserver", *sys.argv[1:]])
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gradeserver",
        description="Grades essays the way you do, after seeing a few that you graded.",
        epilog=OTHER_COMMANDS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(host=None, port=None, queue=None)
    commands = parser.add_subparsers(dest="command", required=True, title="commands")
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        if name == "worker":
            command.add_argument(
                "--queue",
                action="append",
                choices=QUEUES,
                help="start a worker for this queue; may be repeated (default: one for each)",
            )
        else:
            command.add_argument("--port", type=int, help="default: 8000")
        if name in ("serve", "web"):
            command.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
    return parser


def _start(arguments: argparse.Namespace) -> None:
    # Through the environment, so that every process started from here has the same settings.
    if arguments.command == "demo":
        _leave_the_real_installation()
    if arguments.host is not None:
        os.environ["GRADESERVER_HOST"] = arguments.host
    if arguments.port is not None:
        os.environ["GRADESERVER_PORT"] = str(arguments.port)
    launch(
        site=arguments.command != "worker",
        queues=() if arguments.command == "web" else arguments.queue or QUEUES,
        demo=arguments.command == "demo",
    )


def _leave_the_real_installation() -> None:
    folder = data_folder() / "demo"
    # These switches name nothing real, and the sample course is the place to try them.
    for name in os.environ.keys() - {"GRADESERVER_API", "GRADESERVER_NEURAL"}:
        if name.startswith("GRADESERVER_") or name in ("DATABASE_URL", "REDIS_URL"):
            del os.environ[name]
    os.environ["GRADESERVER_DATA_DIR"] = str(folder)
