from grading.services.modelling import reader
from lsa_core.neural.runtime import KeptWhileUsed


def test_the_reader_and_its_models_are_kept_for_the_sites_idle_time(settings, monkeypatch):
    monkeypatch.setattr(KeptWhileUsed, "idle_seconds", 300)
    settings.IDLE_SECONDS = 3600
    reader.stop()
    try:
        in_the_reader = reader.call(getattr, KeptWhileUsed, "idle_seconds")
    finally:
        reader.stop()
    assert (KeptWhileUsed.idle_seconds, in_the_reader) == (3600, 3600)
