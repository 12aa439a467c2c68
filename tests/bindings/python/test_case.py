"""Case files give what the command gives."""

import json

import numpy as np
import pytest
from installed import COMMAND, run
from support import QUICK, merger_in_taiji, remnant_in_ligo, remnant_priors

import knell


def command(*arguments):
    return run(COMMAND, *arguments).stdout


@pytest.fixture(scope="module")
def remnant(tmp_path_factory):
    folder = tmp_path_factory.mktemp("remnant")
    knell.simulate.postmerger(folder, snr=20, oscillators=["peak"])
    return folder / "case.toml"


def test_a_fit_has_the_commands_bytes(case, tmp_path):
    command("fit", case, "--seed", 7, "--threads", 1, "--out", tmp_path / "theirs.json")
    analysis = knell.Case(case)
    result = analysis.fit(tmp_path / "ours.json", seed=7, pool=knell.Pool(2))
    theirs, ours = (json.loads((tmp_path / f"{n}.json").read_text()) for n in ("theirs", "ours"))
    columns = theirs["posterior"]["content"]
    assert list(result.posterior) == list(columns)
    assert result.posterior.table.tobytes() == np.column_stack(list(columns.values())).tobytes()
    assert ours | {"sampling_time": 0} == theirs | {"sampling_time": 0}
    assert "ln Bayes factor" in str(result)

    result.write(tmp_path / "draws.dat")
    points = analysis.read_points(tmp_path / "draws.dat")
    np.testing.assert_array_equal(points, result.posterior.points)
    expected = command("loglike", case, tmp_path / "draws.dat").split()
    np.testing.assert_array_equal(analysis(points), np.array(expected, dtype=float))


def test_arrays_and_cases_name_their_columns_alike(case):
    if "mbhb" in case.read_text():
        on_arrays = merger_in_taiji()[0].sampler(knell.mbhb.priors())
    else:
        on_arrays = remnant_in_ligo()[0].sampler(remnant_priors())
    assert on_arrays.column_names == knell.Case(case).column_names


def test_simulations_are_the_commands(tmp_path):
    knell.simulate.postmerger(
        tmp_path / "a",
        {"chirp_mass_msun": 1.2, "lambda_tilde": 500},
        snr=12,
        detectors=["H1", "V1"],
        parameters={"f_peak": np.float64(2900)},
    )
    command(
        *("simulate", "--out", tmp_path / "b", "--chirp-mass", 1.2, "--lambda-tilde", 500),
        *("--snr", 12, "--detectors", "H1,V1", "--set", "f_peak=2900"),
    )
    assert (tmp_path / "a/V1.txt").read_bytes() == (tmp_path / "b/V1.txt").read_bytes()

    knell.simulate.mbhb(tmp_path / "c", draw=True, seed=3)
    command("simulate", "--model", "mbhb", "--out", tmp_path / "d", "--draw", "--seed", 3)
    assert (tmp_path / "c/data.txt").read_bytes() == (tmp_path / "d/data.txt").read_bytes()


def test_a_result_is_compared_with_the_signal(remnant):
    result = knell.Case(remnant).fit(**QUICK)
    assert 0.98 < result.compare(remnant.parent / "signal.txt") < 1
    assert "fitting factor" in str(result)


def test_an_unconverged_fit_raises_and_writes_a_side_file(remnant, tmp_path):
    case, hopeless = knell.Case(remnant), QUICK | {"max_likelihood_calls": 1000}
    with pytest.raises(knell.NotConvergedError):
        case.fit(**hopeless)
    with pytest.raises(knell.NotConvergedError, match=r"result\.unconverged\.json"):
        case.fit(tmp_path / "result.json", **hopeless)
    assert [path.name for path in tmp_path.iterdir()] == ["result.unconverged.json"]


def test_advisories_are_warnings(tmp_path):
    binary = {"chirp_mass_msun": 1.175, "lambda_tilde": 3000}
    knell.simulate.postmerger(tmp_path / "event", binary, snr=10)
    with pytest.warns(knell.CaseWarning, match="calibrat"):
        knell.Case(tmp_path / "event/case.toml")


def test_bad_files_are_refused_with_their_names(remnant, tmp_path):
    with pytest.raises(knell.InvalidInputError, match=r"absent\.toml"):
        knell.Case(tmp_path / "absent.toml")
    with pytest.raises(knell.InvalidInputError, match="NUL"):
        knell.Case(f"{remnant}\0")
    with pytest.raises(knell.InvalidInputError, match=r"result\.png"):
        knell.Case(remnant).fit(tmp_path / "result.png", on_progress=pytest.fail)
