from tests.integrations.launching import platform  # noqa: F401
