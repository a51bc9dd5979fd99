"""Celery. The job table is the truth about work; a message only wakes a worker."""

import ssl

from gradeserver import environment
from gradeserver.settings.storage import DATA_DIR

if CELERY_BROKER_URL := environment.url("REDIS_URL", "redis", "rediss"):
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "socket_connect_timeout": 1,
        "socket_timeout": 5,
        "max_retries": 0,
    }
    if CELERY_BROKER_URL.startswith("rediss:"):
        # Left to itself, kombu accepts any certificate. The URL's own `ssl_` options replace these.
        CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
else:
    CELERY_BROKER_URL = "sqla://"
    BROKER_FILE = DATA_DIR / "broker.sqlite3"
    CELERY_BROKER_TRANSPORT = "gradeserver.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0}


# How long a worker may be silent before it is taken for dead, and its job given to another.
JOB_LEASE_SECONDS = environment.number("GRADESERVER_JOB_LEASE_SECONDS", 30, least=2)
# Up to this many words train in about a second, and so with no pause: a class of 250 essays.
QUICK_TRAINING_WORDS = 120_000
# The longest pause in grading that a slower training waits for.
RETRAIN_PAUSE_SECONDS = environment.number("GRADESERVER_RETRAIN_PAUSE_SECONDS", 15)
# After this long with nothing to do, a process starts afresh to give back its memory.
IDLE_SECONDS = environment.number("GRADESERVER_IDLE_SECONDS", 300, least=1)
# Whether the workers download the pretrained models, and read essays with them.
NEURAL = environment.flag("GRADESERVER_NEURAL", True)

CELERY_TASK_DEFAULT_QUEUE = "scoring"
CELERY_TASK_IGNORE_RESULT = True
CELERY_ACCEPT_CONTENT = ["json"]
# Nobody waits for a broker that is down: the sweep finds the job.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_TIMEOUT = 1
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
