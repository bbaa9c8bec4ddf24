import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

SHARED = Path(os.environ.get("QTPSVM_TEST_FILES", Path(__file__).parents[2] / "shared"))


def outside_folder(name):
    if not (SHARED / name).is_dir():
        pytest.skip(f"needs third-party files in {SHARED / name}, which the project does not ship")
    return SHARED / name


@pytest.fixture(scope="session")
def shared_data():
    return outside_folder("data")


@pytest.fixture(scope="session")
def userfiles():
    return outside_folder("userfiles")


@pytest.fixture(autouse=True)
def data_dir(tmp_path_factory, monkeypatch):
    """Every test starts with an empty data folder, never the user's own."""
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("QTPSVM_DATA_DIR", str(folder))
    return folder


@pytest.fixture
def real_data(shared_data, monkeypatch):
    """Point the catalogue at the real data sets, Fourclass among them."""
    monkeypatch.setenv("QTPSVM_DATA_DIR", str(shared_data))
    return shared_data
