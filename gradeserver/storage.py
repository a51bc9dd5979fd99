import os

from django.core.files import File
from django.core.files.storage import FileSystemStorage


class DurableFolder(FileSystemStorage):
    """A file is on the disk before the row that names it is committed."""

    def _save(self, name: str, content: File) -> str:
        try:
            name = super()._save(name, content)  # type: ignore[misc]
            with self.open(name, "rb+") as file:
                os.fsync(file.fileno())
        except OSError:
            self.delete(name)  # What was written of it. The name was free, so it is no other's.
            raise
        return name
