"""The process that `files.sandbox` starts. It loads only the parsers that it is asked for."""

import faulthandler
import json
import sys
from importlib import import_module
from typing import Any

from lsa_core.errors import InputError
from lsa_core.files.refusals import DAMAGED


def serve() -> None:
    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    # Some parsers print their warnings.
    sys.stdout = sys.stderr
    while request := requests.readline():
        parser, options, size, seconds, memory = json.loads(request)
        # These two hold even if the process that watches this one is killed.
        faulthandler.dump_traceback_later(seconds, exit=True)
        _limit_memory(memory)
        answer = _answer(parser, requests.read(size), options)
        faulthandler.cancel_dump_traceback_later()
        answers.write(answer.encode() + b"\n")
        answers.flush()


def _answer(parser: str, data: bytes, options: dict[str, Any]) -> str:
    answer: dict[str, Any]
    module, _, function = parser.partition(":")
    try:
        parse = getattr(import_module(f"lsa_core.files.{module}"), function or "read")
        return json.dumps({"result": parse(data, **options)})
    except InputError as refusal:
        answer = {"refusal": str(refusal)}
    except MemoryError:
        answer = {"out_of_memory": True}
    except ImportError as missing:
        answer = {"refusal": f"This installation lacks {missing.name}, which reads such files."}
    except Exception:
        # Parsers fail on damaged files in ways that none of them lists.
        answer = {"refusal": DAMAGED}
    return json.dumps(answer)


def _limit_memory(memory: int) -> None:
    """Linux can refuse one huge allocation, which a watcher would see only afterwards."""
    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_AS)[1]
        # Libraries reserve addresses that they never use.
        soft = 2 * memory if hard == resource.RLIM_INFINITY else min(2 * memory, hard)
        resource.setrlimit(resource.RLIMIT_AS, (soft, hard))


if __name__ == "__main__":
    serve()
