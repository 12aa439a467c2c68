"""bilby, PESummary and ArviZ open what knell writes."""

import arviz
import bilby
import numpy as np
import pesummary.io
import pytest

import knell


@pytest.fixture(scope="module")
def result(case):
    return knell.Case(case).fit()


@pytest.fixture(params=["json", "hdf5"])
def path(request, result, tmp_path):
    result.write(tmp_path / f"result.{request.param}")
    return str(tmp_path / f"result.{request.param}")


def test_bilby_reads_the_draws_priors_and_evidence(result, path):
    read = bilby.core.result.read_in_result(path)
    np.testing.assert_array_equal(read.posterior[list(result.posterior)], result.posterior.table)
    assert read.log_bayes_factor == result.posterior.summary.log_evidence
    densities = read.priors.ln_prob(dict(read.posterior[read.search_parameter_keys]), axis=0)
    np.testing.assert_allclose(densities, result.posterior["log_prior"])


@pytest.mark.parametrize("package", ["core", "gw"])
def test_pesummary_reads_it_as_bilbys(result, path, package):
    read = pesummary.io.read(path, package=package, disable_prior=True)
    assert type(read).__name__ == "Bilby"
    for name in (next(iter(result.posterior)), "log_likelihood"):
        np.testing.assert_array_equal(read.samples_dict[name], result.posterior[name])
    found = read.extra_kwargs["sampler"]["ln_bayes_factor"]
    assert found == pytest.approx(result.posterior.summary.log_evidence, abs=0.01)


def test_arviz_reads_it_through_bilby_and_from_memory(result, path):
    name = next(iter(result.posterior))
    from_file = bilby.core.result.read_in_result(path).to_arviz()
    for data in (from_file, arviz.convert_to_inference_data(dict(result.posterior))):
        table = arviz.summary(data, var_names=[name], kind="stats", round_to="none")
        assert table["mean"][name] == pytest.approx(result.posterior[name].mean())
