import secrets
from pathlib import Path

from filelock import FileLock


def kept_in(folder: Path) -> str:
    """The installation's key, made by whichever of its processes starts first."""
    path = folder / "secret_key"
    with FileLock(folder / "secret_key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50), encoding="ascii")
        return path.read_text(encoding="ascii").strip()
