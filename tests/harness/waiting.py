import socket
import time

# Only a failing test waits this long. On a busy machine the demo takes minutes to start.
PATIENCE_SECONDS = 300


def wait_until(condition, what="the condition", seconds=PATIENCE_SECONDS):
    """The first true value that `condition` returns."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}.")
        time.sleep(0.1)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
