"""The real settings, with a storage that lets a test catch a worker in the middle of a job."""

from gradeserver.settings import *
from gradeserver.settings import STORAGES

STORAGES["default"] = {"BACKEND": "tests.system.traps.TrappedFolder"}
