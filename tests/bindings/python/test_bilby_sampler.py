"""sampler="knell" on problems whose answers are known."""

import math
import multiprocessing
import signal

import bbh
import bilby
import numpy as np
import pesummary.io
import pytest
from bilby.core import prior
from scipy import special, stats
from support import QUICK

import knell


class Function(bilby.Likelihood):
    def __init__(self, function, stop_at_call=None):
        super().__init__()
        self.function, self.stop_at_call, self.calls = function, stop_at_call, 0

    def log_likelihood(self, parameters=None):
        self.calls += 1
        if self.calls == self.stop_at_call:
            signal.raise_signal(signal.SIGTERM)
        return self.function(parameters)


def log_normal(x, sigma=1.0):
    return -0.5 * (x / sigma) ** 2 - math.log(sigma * math.sqrt(2 * math.pi))


def gaussian(p):
    return log_normal(p["x"]) + log_normal(p["y"])


def box():
    return {"x": prior.Uniform(-5, 5), "y": prior.Uniform(-5, 5)}


def assert_evidence(result, expected):
    assert result.log_evidence_err < 0.06
    assert result.log_evidence == pytest.approx(expected, abs=4 * result.log_evidence_err + 0.01)


def test_unbounded_periodic_and_fixed_parameters(run_bilby, tmp_path):
    priors = {
        "x": prior.Gaussian(1, 2),
        "angle": prior.Uniform(0, 2 * math.pi, boundary="periodic"),
        "kappa": 20.0,
    }
    likelihood = Function(lambda p: log_normal(p["x"]) + p["kappa"] * math.cos(p["angle"]))
    result = run_bilby(likelihood, priors, save=True, **QUICK)
    assert_evidence(result, log_normal(1, math.sqrt(5)) + math.log(special.i0(20)))
    assert result.posterior["x"].mean() == pytest.approx(0.2, abs=0.15)
    assert (result.posterior["angle"] < math.pi).mean() == pytest.approx(0.5, abs=0.1)
    assert set(result.posterior["kappa"]) == {20}

    path = str(tmp_path / "label_result.json")
    read = bilby.core.result.read_in_result(path)
    assert (read.sampler, read.meta_data["knell"]["converged"]) == ("knell", True)
    samples = pesummary.io.read(path, package="core", disable_prior=True).samples_dict
    np.testing.assert_array_equal(samples["x"], result.posterior["x"])


def test_the_evidence_is_for_the_constrained_prior(run_bilby):
    priors = prior.PriorDict(
        box() | {"shift": 0.0, "gap": prior.Constraint(0, math.inf)},
        conversion_function=lambda p: p | {"gap": p["x"] - p["y"] + p.get("shift", 0)},
    )
    result = run_bilby(Function(gaussian), priors, **QUICK)
    assert (result.posterior["x"] > result.posterior["y"]).all()
    assert_evidence(result, math.log(0.5 / 50))


def test_a_conditional_prior(run_bilby):
    child = prior.ConditionalGaussian(lambda reference, x: {"mu": x, "sigma": 1}, mu=0, sigma=1)
    priors = prior.ConditionalPriorDict({"y": child, "x": prior.Gaussian(0, 1)})
    result = run_bilby(Function(lambda p: log_normal(p["y"] - 2)), priors, **QUICK)
    assert_evidence(result, log_normal(2, math.sqrt(3)))
    assert result.posterior["x"].mean() == pytest.approx(2 / 3, abs=0.15)


def test_a_joint_prior_in_another_order(run_bilby):
    mean, covariance = np.array([2.0, 0.0]), np.array([[1, 0.8], [0.8, 1]])
    joint = prior.MultivariateGaussianDist(["x", "y"], mus=mean, covs=covariance)
    priors = {name: prior.MultivariateGaussian(joint, name) for name in "yx"}
    result = run_bilby(Function(gaussian), priors, **QUICK)
    total = covariance + np.eye(2)
    assert_evidence(result, stats.multivariate_normal(mean, total).logpdf([0, 0]))
    expected = np.linalg.solve(total, mean)
    np.testing.assert_allclose(result.posterior[["x", "y"]].mean(), expected, atol=0.15)


def test_draws_depend_on_the_seed_and_not_on_the_pool(run_bilby):
    def draws(**options):
        return run_bilby(Function(gaussian), box(), **QUICK, **options).samples.tobytes()

    serial = draws(seed=5)
    assert draws(sampling_seed=5, npool=2) == serial
    with multiprocessing.Pool(2) as pool:
        assert draws(seed=5, pool=pool) == serial
    assert draws(seed=6) != serial


def test_a_run_leaves_bilbys_generator_unseeded(run_bilby):
    after_each_run = set()
    for _ in range(2):
        run_bilby(Function(gaussian), box(), particles=64, effective_draws=50)
        after_each_run.add(bilby.core.utils.random.rng.random())
    assert len(after_each_run) == 2


def test_a_signal_exits_and_the_run_resumes(run_bilby, tmp_path):
    unbroken, resumed = Function(gaussian), Function(gaussian)
    expected = run_bilby(unbroken, box(), **QUICK).samples
    with pytest.raises(SystemExit, match="77"):
        run_bilby(Function(gaussian, stop_at_call=1500), box(), exit_code=77, **QUICK)
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL

    with pytest.raises(knell.InvalidInputError, match="resume=False"):
        run_bilby(Function(lambda p: 2 * gaussian(p)), box(), **QUICK)
    np.testing.assert_array_equal(run_bilby(resumed, box(), **QUICK).samples, expected)
    assert resumed.calls < unbroken.calls - 1000
    assert not (tmp_path / "knell_label/checkpoint").exists()


def test_an_unconverged_run_raises_and_leaves_no_result(run_bilby, tmp_path):
    hopeless = {"particles": 64, "effective_draws": 10**5, "max_likelihood_calls": 3000}
    with pytest.raises(knell.NotConvergedError) as raised:
        run_bilby(Function(gaussian), box(), save=True, **hopeless)
    assert raised.value.posterior["x"].std() == pytest.approx(1, abs=0.2)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


@pytest.mark.parametrize("npool", [1, 2])
def test_a_nan_is_reported_with_its_parameters(run_bilby, npool):
    likelihood = Function(lambda p: math.nan if abs(p["x"]) < 0.01 else gaussian(p))
    with pytest.raises(knell.InvalidLikelihoodError, match=r"nan at \{'x': -?0\.00"):
        run_bilby(likelihood, box(), npool=npool, **QUICK)
    assert multiprocessing.active_children() == []


def test_a_black_hole_binary_agrees_with_dynesty(run_bilby):
    ours = run_bilby(*bbh.problem(), particles=128, effective_draws=500)
    theirs = run_bilby(*bbh.problem(), sampler="dynesty", nlive=200, seed=1, **bbh.DYNESTY)
    sigmas, distance = bbh.differences(ours, theirs)
    assert sigmas < 3
    # The 0.1% point of the distance between two sets of 400 independent draws.
    assert distance < 1.95 * math.sqrt(2 / 400)
