"""Django's settings, by topic. Whatever an installation may change comes from the environment."""

from gradeserver.settings.accounts import *
from gradeserver.settings.jobs import *
from gradeserver.settings.logs import *
from gradeserver.settings.pages import *
from gradeserver.settings.security import *
from gradeserver.settings.storage import *
