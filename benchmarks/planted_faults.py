"""Plant each fault of planted_faults.toml in a copy of the code, and see whether a test fails."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from benchmarks import markdown, targets
from benchmarks.data import DATA

TITLE = "Planted faults"
ROOT = Path(__file__).resolve().parent.parent
TABLE = Path(__file__).with_suffix(".toml")
AREAS = ("scoring", "marks", "access")
# The tests that drive a browser or kill processes cost too much to run for each fault.
SUITE = ("tests/lsa_core", "tests/grading", "tests/integrations")
TARGET = 0.95
# The set of faults that were known to get past the tests, and so had no first try.
KNOWN = "known"


@dataclass(frozen=True)
class Fault:
    area: str
    wrong: str
    file: str
    old: str
    new: str
    # Tried before the whole suite.
    tests: Sequence[str]
    # Whether every test passed on the day that it was first planted.
    survived: bool = False


def measure() -> str:
    sets = read_sets()
    left = survivors([fault for faults in sets.values() for fault in faults])
    rows = [_row(name.capitalize(), sets[name], left) for name in sets if name != KNOWN]
    header = ["Set", "Caught at the first try", *(f"in {area}" for area in AREAS), "Caught now"]
    known = sum(fault not in left for fault in sets[KNOWN])
    return (
        "Each fault is a slip of a line or two that gives a wrong score, a wrong mark or wrong "
        "access. It is planted in a copy of the code, and is caught if a test of the engine, the "
        "site or the integrations then fails. The faults are model-written, from the source, and "
        "each set was fixed before it was run. The first try is as recorded on that day, and the "
        "last column is measured on each run.\n\n"
        f"{markdown.table(header, rows)}\n\n"
        "Tests were then added for every fault that survived, so only the first try says how "
        "likely a new slip is to be caught. The second set was written after the first set's "
        "tests, on other lines. Apart from these, the tests catch "
        f"{known} of {len(sets[KNOWN])} faults that once got past them.\n\n"
        + "".join(f"- Not caught: {fault.wrong}\n" for fault in left)
    )


def _row(name: str, faults: Sequence[Fault], left: Sequence[Fault]) -> list[str]:
    def at_first(some: Sequence[Fault]) -> str:
        return f"{sum(not fault.survived for fault in some)} of {len(some)}"

    share = sum(not fault.survived for fault in faults) / len(faults)
    return [
        name,
        f"{at_first(faults)}, {targets.at_least(share, TARGET, '.1%')}",
        *(at_first([fault for fault in faults if fault.area == area]) for area in AREAS),
        f"{sum(fault not in left for fault in faults)} of {len(faults)}",
    ]


def read_sets() -> dict[str, list[Fault]]:
    sets = tomllib.loads(TABLE.read_text(encoding="utf-8"))
    return {name: [Fault(**row) for row in rows] for name, rows in sets.items()}


def survivors(faults: Sequence[Fault], suite: Sequence[str] = SUITE) -> list[Fault]:
    """Those that make no test fail which passes without them."""
    with _copy_of_the_code() as tree:
        # A fault that no longer fits the code is refused before any test is run.
        for fault in faults:
            _with_fault(tree, fault)
        left = _not_caught(tree, [(fault, fault.tests) for fault in faults])
        # The suite is long, so those left go in together, and only what fails is tried on each.
        # One may hide another, so it is run again until it catches no more.
        while left and suite:
            failing = _failing(tree, left, suite)
            suspects = sorted(failing - _failing(tree, [], failing))
            before, left = left, _not_caught(tree, [(fault, suspects) for fault in left])
            if left == before:
                break
    return left


def _not_caught(tree: Path, trials: Sequence[tuple[Fault, Sequence[str]]]) -> list[Fault]:
    failing = [_failing(tree, [fault], tests, "--exitfirst") for fault, tests in trials]
    anyway = _failing(tree, [], set().union(*failing))
    return [fault for (fault, _), own in zip(trials, failing, strict=True) if not own - anyway]


def _failing(tree: Path, faults: Sequence[Fault], tests: Iterable[str], *options: str) -> set[str]:
    """Which of these tests fail with all of these faults planted."""
    if not (tests := list(tests)):
        return set()
    with ExitStack() as planted:
        for fault in faults:
            planted.enter_context(_planted(tree, fault))
        run = _python(tree, "-m", "pytest", "-q", "--tb=line", "--cache-clear", *options, *tests)
    record = tree / ".pytest_cache" / "v" / "cache" / "lastfailed"
    failed = set(json.loads(record.read_text())) if record.exists() else set()
    ran = run.returncode in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
    # A file that could not be collected is recorded by its path alone.
    if not ran or bool(run.returncode) != bool(failed) or any("::" not in one for one in failed):
        raise SystemExit(f"The tests could not be run.\n{run.stdout[-2000:]}{run.stderr[-2000:]}")
    what = faults[0].wrong if len(faults) == 1 else f"With {len(faults)} faults:"
    print(what, *sorted(failed) or ["nothing fails"], sep="\n    ", file=sys.stderr, flush=True)
    return failed


@contextmanager
def _planted(tree: Path, fault: Fault) -> Iterator[None]:
    path = tree / fault.file
    sound = path.read_text(encoding="utf-8")
    path.write_text(_with_fault(tree, fault), encoding="utf-8")
    try:
        yield
    finally:
        path.write_text(sound, encoding="utf-8")


def _with_fault(tree: Path, fault: Fault) -> str:
    path = tree / fault.file
    source = path.read_text(encoding="utf-8") if path.exists() else ""
    if (count := source.count(fault.old)) != 1:
        raise SystemExit(
            f"{fault.file} has {fault.old!r} {count} times, and must have it once. "
            f"In {TABLE.name}, fit this fault to the code as it now is: {fault.wrong}"
        )
    faulty = source.replace(fault.old, fault.new)
    # Code that cannot even be compiled would fail any test.
    compile(faulty, fault.file, "exec")
    return faulty


@contextmanager
def _copy_of_the_code() -> Iterator[Path]:
    """The working tree, with the public data beside it as the tests expect."""
    listing = ("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    names = subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")
    with tempfile.TemporaryDirectory() as folder:
        tree = Path(folder).resolve() / "code"
        for name in names:
            if (ROOT / name).is_file():
                (tree / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(ROOT / name, tree / name)
        (tree.parent / "shared").symlink_to(DATA.parent.resolve())
        _check_is_imported(tree)
        yield tree


def _check_is_imported(tree: Path) -> None:
    """An editable install points at the real code, where nothing is planted."""
    for package in ("lsa_core", "grading"):
        # With -P the current folder is no help, as it is none to the processes that tests start.
        run = _python(tree, "-P", "-c", f"import {package}; print({package}.__file__)")
        if not Path(run.stdout.strip()).is_relative_to(tree):
            raise SystemExit(f"{package} is not imported from the copy: {run.stdout}{run.stderr}")


def _python(tree: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    environment = os.environ | {"PYTHONPATH": str(tree)}
    return subprocess.run(
        [sys.executable, *arguments], cwd=tree, env=environment, capture_output=True, text=True
    )
