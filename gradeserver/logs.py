import logging
import traceback
from typing import Any


class PrivateFormatter(logging.Formatter):
    """Logs where an error arose and its type, but not its message, which may quote an essay."""

    def formatException(self, ei: Any) -> str:
        lines: list[str] = []
        error: BaseException | None = ei[1]
        seen = set()
        while error is not None and id(error) not in seen:
            seen.add(id(error))
            kind = f"{type(error).__module__}.{type(error).__qualname__}"
            reason = f": {error.strerror}" if isinstance(error, OSError) and error.strerror else ""
            frames = traceback.format_tb(error.__traceback__)
            lines = ["Traceback (most recent call last):\n", *frames, f"{kind}{reason}\n", *lines]
            error = error.__cause__ or error.__context__
        return "".join(lines).rstrip()
