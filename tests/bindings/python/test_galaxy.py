import math

import numpy as np
import pytest
from support import TAIJI

from knell import galaxy

DAY = {"start_time_s": 0, "duration_s": 86400}
SPAN = {"start_time_s": -86400, "duration_s": 3 * 86400}


def spectrum_of(foreground):
    return foreground.added_to(np.zeros((2, 1000), dtype=complex), **DAY)


def test_a_population_is_the_same_from_a_seed_arrays_and_a_file(tmp_path):
    binaries = galaxy.draw(200, seed=3)
    np.testing.assert_array_equal(galaxy.draw(50, seed=3, first=150), binaries[150:])
    path = tmp_path / "catalogue.txt"
    np.savetxt(path, binaries, header=" ".join(galaxy.PARAMETER_NAMES), comments="")

    drawn = spectrum_of(galaxy.Foreground(TAIJI, population_size=200, seed=3, **SPAN))
    assert np.abs(drawn).max() > 0
    for source in ({"binaries": np.split(binaries, 2)}, {"catalogue": path}):
        np.testing.assert_array_equal(
            spectrum_of(galaxy.Foreground(TAIJI, **source, **SPAN)), drawn
        )


def test_a_binary_is_a_line_unless_it_is_loud_enough_to_resolve():
    binary = [1e-21, 300 / 86400, 0, 0.3, 1, 0.5, 0, 0]
    kept = galaxy.Foreground(TAIJI, [binary], snr_threshold=math.inf, **SPAN)
    assert np.abs(spectrum_of(kept)[0]).argmax() + 1 == 300
    assert galaxy.snr(TAIJI, binary, 4) > galaxy.snr(TAIJI, binary) > 7
    assert galaxy.Foreground(TAIJI, [binary], **SPAN).info.resolved_count == 1
    with pytest.raises(ValueError, match="Frequency"):
        galaxy.snr(TAIJI, {"Amplitude": 1e-21})
