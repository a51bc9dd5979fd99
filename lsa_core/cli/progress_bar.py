import sys
from collections.abc import Iterator
from contextlib import contextmanager

from lsa_core.progress import Progress, silent


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error, for work that keeps a person at a terminal waiting."""
    if not sys.stderr.isatty():
        yield silent
        return
    from tqdm import tqdm

    layout = "{percentage:3.0f}% |{bar:24}| {elapsed} {desc}"
    with tqdm(total=1.0, bar_format=layout, delay=0.5, leave=False, miniters=0) as bar:

        def show(stage: str, done: float) -> None:
            bar.set_description_str(stage, refresh=False)
            bar.update(min(done, 1) - bar.n)

        yield show
