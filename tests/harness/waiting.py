import os
import socket
import time
from contextlib import suppress
from itertools import cycle, islice

# Only a failing test waits this long. On a busy machine the demo takes minutes to start.
PATIENCE_SECONDS = 300
# Systems hand out ports from 32768 up, and might give away one of those before its server has
# started, or while it is stopped. Below that, each process has a hundred of its own.
_FIRST_PORT = 20_000 + os.getpid() % 127 * 100
_ports = cycle(range(_FIRST_PORT, _FIRST_PORT + 100))


def wait_until(condition, what="the condition", seconds=PATIENCE_SECONDS):
    """The first true value that `condition` returns."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}.")
        time.sleep(0.1)
    return value


def free_port():
    for port in islice(_ports, 100):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise OSError(f"None of the hundred ports from {_FIRST_PORT} is free.")
