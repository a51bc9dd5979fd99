"""A process with an installation's settings, which runs the functions that it is sent."""

import os
import pickle
import sys
import traceback

import cloudpickle
import django
from django.db import close_old_connections

if __name__ == "__main__":
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    django.setup()
    while sys.stdin.buffer.peek():
        question = pickle.load(sys.stdin.buffer)
        try:
            close_old_connections()
            function, arguments, keywords = pickle.loads(question)
            answer = cloudpickle.dumps((function(*arguments, **keywords), None))
        except Exception:
            answer = cloudpickle.dumps((None, traceback.format_exc()))
        answers.write(answer)
        answers.flush()
