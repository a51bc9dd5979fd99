"""The pretrained models that the engine uses, and where they are kept on this computer."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from lsa_core.errors import InputError

CHECKSUMS = "checksums.json"


class ModelsMissing(InputError):
    """A pretrained model has not been downloaded, or its files are damaged."""


@dataclass(frozen=True)
class Published:
    """A file as its makers published it."""

    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Pretrained:
    repository: str
    revision: str
    files: tuple[Published, ...]
    # The module of this package whose `convert(published, folder)` makes the files that we run.
    converter: str
    # Raised whenever the converter changes what it writes, so that the model is converted again.
    conversion: int

    @property
    def name(self) -> str:
        return self.repository.rpartition("/")[2]

    @property
    def folder(self) -> Path:
        return models_folder() / f"{self.name}.{self.conversion}"

    def is_present(self) -> bool:
        """A quick look, which does not read the files through."""
        return (self.folder / CHECKSUMS).is_file()

    def is_intact(self) -> bool:
        try:
            expected = json.loads((self.folder / CHECKSUMS).read_bytes())
            return all(sha256(self.folder / name) == digest for name, digest in expected.items())
        except (OSError, ValueError):
            return False

    def checked_folder(self) -> Path:
        if not self.is_intact():
            fault = "is damaged" if self.is_present() else "has not been downloaded"
            raise ModelsMissing(
                f"The pretrained model {self.name} {fault}. Run `lsa download`, or copy the "
                f"folder {self.folder.name} from another computer into {models_folder()}."
            )
        return self.folder


LANGUAGE_MODEL = Pretrained(
    repository="distilbert/distilroberta-base",
    revision="fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b",
    files=(
        Published(
            "tokenizer.json",
            1_355_863,
            "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
        ),
        Published(
            "model.safetensors",
            331_055_963,
            "2b11ca9cf3d2cbb44cc1a93ad96aedc2894231ae6e33e2d2268c3d7b1ff97663",
        ),
    ),
    converter="roberta",
    conversion=1,
)

ENTAILMENT_MODEL = Pretrained(
    repository="cross-encoder/nli-deberta-v3-xsmall",
    revision="a150876415327c80daeff35ca6f68f5ed8cf5c24",
    files=(
        Published(
            "tokenizer.json",
            8_656_624,
            "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
        ),
        Published(
            "model.safetensors",
            283_353_172,
            "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
        ),
    ),
    converter="deberta",
    conversion=1,
)

# The site proofreads as soon as it has the first, whatever becomes of the others.
MODELS = (LANGUAGE_MODEL, ENTAILMENT_MODEL)


def models_folder() -> Path:
    chosen = os.environ.get("LSA_MODELS_DIR")
    return Path(chosen).expanduser() if chosen else user_data_path("lsa", False) / "models"


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
