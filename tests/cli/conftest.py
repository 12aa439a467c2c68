import shutil

import pytest
from support import QUICK, SHARED, append, knell


@pytest.fixture(scope="session")
def pristine_event(tmp_path_factory):
    folder = tmp_path_factory.mktemp("event")
    knell("simulate", "--out", folder, "--snr", 20, "--oscillators", "peak", "--set", "f_peak=2700")
    append(folder / "case.toml", QUICK)
    return folder


@pytest.fixture
def event(pristine_event, tmp_path):
    """A one-oscillator case of the test's own, which fits in a tenth of a second."""
    return shutil.copytree(pristine_event, tmp_path / "event")


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "postmerger").is_dir():
        pytest.skip(f"no reference data at {SHARED}")
    return SHARED
