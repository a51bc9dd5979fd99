"""Fetching, checking and converting the pretrained models: the engine's only use of the network."""

import json
import os
import shutil
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from filelock import FileLock

from lsa_core.errors import InputError
from lsa_core.neural.catalog import CHECKSUMS, MODELS, Pretrained, Published, models_folder, sha256
from lsa_core.progress import Progress, portion, silent

# Of the bar for one model. The rest is its conversion.
FETCHING_SHARE = 0.9


class DownloadFailed(InputError):
    """Hugging Face could not be reached, or did not send the right file."""


def download(progress: Progress = silent, models: Sequence[Pretrained] = MODELS) -> list[str]:
    """Get whichever models are missing or damaged, and return their names."""
    if all(model.is_intact() for model in models):
        return []
    models_folder().mkdir(parents=True, exist_ok=True)
    with FileLock(models_folder() / "download.lock"):
        wanted = [model for model in models if not model.is_intact()]
        for done, model in enumerate(wanted):
            _install(model, portion(progress, done / len(wanted), (done + 1) / len(wanted)))
    return [model.name for model in wanted]


def _install(model: Pretrained, progress: Progress) -> None:
    """The model's folder appears whole or not at all."""
    work = models_folder() / f"{model.name}.unfinished"
    published, converted = work / "published", work / "converted"
    # The pieces of a download that was cut short are never taken up again.
    for leftover in (published / ".cache", converted):
        shutil.rmtree(leftover, ignore_errors=True)
    share, start = FETCHING_SHARE / sum(file.size for file in model.files), 0.0
    for file in model.files:
        end = start + share * file.size
        _fetch(model, file, published, portion(progress, start, end))
        start = end

    progress(f"Converting {model.name}", FETCHING_SHARE)
    converted.mkdir()
    convert = import_module(f"lsa_core.neural.{model.converter}").convert
    convert(published, converted)
    checksums = {path.name: sha256(path) for path in sorted(converted.iterdir())}
    (converted / CHECKSUMS).write_text(json.dumps(checksums, indent=2), encoding="utf-8")
    shutil.rmtree(model.folder, ignore_errors=True)
    converted.rename(model.folder)
    shutil.rmtree(work)
    progress(f"Converting {model.name}", 1)


def _fetch(model: Pretrained, file: Published, folder: Path, progress: Progress) -> None:
    path = folder / file.name
    if path.is_file() and sha256(path) == file.sha256:
        return
    path.unlink(missing_ok=True)
    # They are read at the import. A failure is told once, by us, and not at each retry.
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from huggingface_hub import errors, hf_hub_download
    from tqdm import tqdm

    class Reporting(tqdm):
        # Xet makes two bars, for bytes received and bytes written. Ours follows the further.
        furthest = 0.0

        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            Reporting.furthest = max(Reporting.furthest, self.n)
            progress(f"Downloading {model.name}", min(Reporting.furthest / file.size, 1))

    progress(f"Downloading {model.name}", 0)
    try:
        hf_hub_download(
            model.repository,
            file.name,
            revision=model.revision,
            local_dir=folder,
            token=False,
            tqdm_class=Reporting,
        )
    # A file that arrives short raises a bare OSError, and a failure in Xet a RuntimeError.
    except (errors.HTTPError, OSError, RuntimeError) as error:
        if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
            # The fault is with this computer's disk.
            raise
        raise DownloadFailed(
            f"{model.name} could not be downloaded from huggingface.co. Check the connection and "
            f"try again, or copy the models from another computer into {models_folder()}."
        ) from error
    if sha256(path) != file.sha256:
        path.unlink()
        raise DownloadFailed(
            f"{file.name} of {model.name} arrived damaged: its checksum is wrong. Try again."
        )
