"""Against bilby's likelihood and long parallel-tempering runs, from the reference data."""

import json
import sys

import numpy as np
import pytest
from support import check_reference_points, fit, knell, run

CASES = ["bhblp-snr50", "bhblp-snr16", "bhblp-snr8", "sfho-snr50"]


@pytest.mark.parametrize("name", CASES)
def test_loglike_is_bilbys(shared, name):
    check_reference_points(shared / "postmerger/cases" / name)


@pytest.mark.parametrize("name", CASES)
def test_a_default_fit_agrees_with_the_reference(shared, tmp_path, name):
    case, result = shared / "postmerger/cases" / name, tmp_path / "result.json"
    knell("fit", case / "case.toml", "--out", result, "--signal", case / "signal.txt")
    run(sys.executable, shared / "tools/check_case.py", case, result)
    found = json.loads(result.read_text())["meta_data"]["knell"]["fitting_factor"]
    expected = json.loads((case / "reference.json").read_text())["fitting_factor"]
    assert found == pytest.approx(expected, abs=0.02)


def test_a_core_waveform_at_snr_50_is_recovered(shared, tmp_path):
    waveform = shared / "postmerger/waveforms/core/thc/data.h5"
    source = "--total-mass", 2.728, "--lambda-tilde", 550
    knell("simulate", "--waveform", waveform, *source, "--snr", 50, "--out", tmp_path)
    result = fit(tmp_path, "--signal", tmp_path / "signal.txt")
    assert np.median(result["posterior"]["content"]["spectral_peak"]) == pytest.approx(2978, 0.02)
    assert result["meta_data"]["knell"]["fitting_factor"] > 0.93
