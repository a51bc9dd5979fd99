"""The site's address, and what browsers are told to trust."""

from urllib.parse import urlsplit

from csp.constants import NONE, SELF
from django.http.request import split_domain_port

from gradeserver import environment
from gradeserver.settings import secret_key
from gradeserver.settings.storage import DATA_DIR

DEBUG = environment.flag("GRADESERVER_DEBUG")
SECRET_KEY = environment.text("GRADESERVER_SECRET_KEY") or secret_key.kept_in(DATA_DIR)

LISTEN_HOST = environment.text("GRADESERVER_HOST", "127.0.0.1")
LISTEN_PORT = environment.number("GRADESERVER_PORT", 8000, least=1, most=65535)
# The address that people type, for links that are printed or sent.
SITE_URL = environment.origin("GRADESERVER_URL") or f"http://127.0.0.1:{LISTEN_PORT}"
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", split_domain_port(urlsplit(SITE_URL).netloc)[0]]
CSRF_TRUSTED_ORIGINS = [SITE_URL]

# The server speaks plain HTTP, so an HTTPS address means that a proxy stands in front of it.
HTTPS = SITE_URL.startswith("https://")
# Only this address is believed when it says whose request it forwards.
PROXY_ADDRESS = environment.text("GRADESERVER_PROXY", "127.0.0.1" if HTTPS else "")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60 if HTTPS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = HTTPS

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        "script-src": [SELF],
        "style-src": [SELF],
        "img-src": [SELF, "data:"],
        "font-src": [SELF],
        "connect-src": [SELF],
        "form-action": [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}
