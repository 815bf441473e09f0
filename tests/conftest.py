import signal

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, max_examples=40, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure():
    """Under nohup or `&`, the programs that tests signal would inherit deafness. A handler is not inherited."""
    for number in (signal.SIGINT, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.fixture(autouse=True)
def private_data_folder(tmp_path_factory, monkeypatch):
    """Keep automatic copies and the list of recent runs out of the real data folder."""
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("MCMC_TUI_DATA", str(folder))
    return folder
