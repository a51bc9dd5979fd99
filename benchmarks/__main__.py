"""Rerun the benchmarks and write their sections of docs/figures.md.

`python -m benchmarks` runs all of them, and `python -m benchmarks NAME...` only those named.
"""

import argparse
import os
import platform
import re
from importlib import import_module
from pathlib import Path

PAGE = Path(__file__).parent.parent / "docs" / "figures.md"
INTRODUCTION = """# Figures

Every figure here is written by `python -m benchmarks`, which reads the public data sets in
`../shared/data`. Grades and judgements in them are by the people credited in each section.
"""
# Each module has a TITLE and a `measure()` that returns its method and figures as Markdown.
BENCHMARKS = (
    "accuracy",
    "first_grades",
    "few_essays",
    "neural",
    "short_answers",
    "ablation",
    "verdicts",
    "second_look",
    "tricks",
    "honest_forms",
    "proofreading",
    "key_points",
    "groups",
    "feedback",
    "comment_suggestions",
    "applications",
    "space_speed",
    "scoring_speed",
    "reading_speed",
    "import_speed",
    "site_speed",
    "growth",
    "idle_memory",
    "marking_speed",
    "group_speed",
    "suggestion_speed",
    "learning_speed",
    "practice_speed",
    "deadline_rush",
    "neural_rush",
    "reading_workers",
    "random_kills",
    "planted_faults",
)


def hardware() -> str:
    return (
        f"{os.cpu_count()} {platform.machine()} cores, {platform.system()}, "
        f"Python {platform.python_version()}"
    )


def write_section(name: str, section: str) -> None:
    page = PAGE.read_text(encoding="utf-8") if PAGE.exists() else ""
    _, *parts = re.split(r"<!-- (\w+) -->\n", page)
    sections = dict(zip(parts[::2], parts[1::2], strict=True)) | {name: section}
    body = [f"<!-- {key} -->\n{sections[key].strip()}\n" for key in BENCHMARKS if key in sections]
    PAGE.write_text("\n".join([INTRODUCTION, *body]), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    names = parser.parse_args().names or BENCHMARKS
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark named {', '.join(sorted(unknown))}")
    for name in names:
        benchmark = import_module(f"benchmarks.{name}")
        section = (
            f"## {benchmark.TITLE}\n\n{benchmark.measure().strip()}\n\n"
            f"Command: `python -m benchmarks {name}`, on {hardware()}."
        )
        print(section, end="\n\n", flush=True)
        write_section(name, section)


if __name__ == "__main__":
    main()
