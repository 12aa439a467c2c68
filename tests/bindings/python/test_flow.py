"""The built-in flow, and flows of one's own."""

import math
import pickle

import numpy as np
import pytest
from scipy import stats
from support import QUICK, TAIJI

import knell

SMALL = {"embedding_width": 32, "embedding_blocks": 1, "width": 32, "blocks": 2, "batch_size": 128}


def pairs():
    """A unit normal seen through unit noise, so that the posterior is N(x / 2, 1 / 2)."""
    random = np.random.default_rng(1)
    parameters = random.normal(size=(4000, 2))
    return parameters, parameters + random.normal(size=parameters.shape)


@pytest.fixture(scope="module")
def flow():
    return knell.Trainer(*pairs(), rounds=40, **SMALL).run()


@pytest.fixture(scope="module")
def merger(tmp_path_factory):
    folder = tmp_path_factory.mktemp("merger")
    knell.simulate.mbhb(folder)
    return knell.Case(folder / "case.toml")


@pytest.fixture(scope="module")
def exact(merger):
    return merger.sampler(**QUICK).run()


def test_a_flow_learns_a_gaussian_posterior(flow):
    data = np.array([1.0, -0.6])
    draws = flow.draw(data, 2000)
    np.testing.assert_allclose(draws.mean(axis=0), data / 2, atol=0.1)
    np.testing.assert_allclose(draws.std(axis=0), math.sqrt(0.5), rtol=0.12)
    exact = stats.multivariate_normal(data / 2, 0.5).logpdf(draws[:200])
    assert np.mean(flow.log_density(data, draws[:200]) - exact) == pytest.approx(0, abs=0.05)


def test_a_flow_survives_a_file_and_a_pickle(flow, tmp_path):
    flow.write(tmp_path / "flow.safetensors")
    for copy in (knell.Flow.read(tmp_path / "flow.safetensors"), pickle.loads(pickle.dumps(flow))):
        assert (copy.parameter_count, copy.data_count) == (2, 2)
        np.testing.assert_array_equal(copy.draw([0, 1], 9, seed=4), flow.draw([0, 1], 9, seed=4))


def test_an_interrupted_training_resumes_to_the_same_bytes(tmp_path):
    def trainer():
        return knell.Trainer(*pairs(), rounds=3, path="linear", **SMALL)

    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        trainer().run(on_progress=interrupt, checkpoint=tmp_path / "checkpoint")
    seen = []
    resumed = trainer().run(on_progress=seen.append, checkpoint=tmp_path / "checkpoint")
    assert [progress.rounds_done for progress in seen] == [2, 3]
    assert bytes(resumed) == bytes(trainer().run())


def test_the_built_in_flow_draws_around_the_exact_posterior(merger, exact):
    run = merger.sampler(method="flow", **QUICK)
    assert run.run().summary.log_evidence == pytest.approx(exact.summary.log_evidence, abs=0.5)
    assert knell.mbhb.diagnostics(run).started_from_flow

    rough = merger.fit(method="flow-only", effective_draws=500).posterior
    assert (rough.summary.verdict, len(rough.table)) == ("approximate", 500)
    assert math.isnan(rough.summary.log_evidence)
    low, high = np.quantile(rough["chirp_mass"], [0.01, 0.99])
    assert low < exact["chirp_mass"].mean() < high < low + 3e5


def test_a_fit_stays_exact_with_a_poor_flow_of_ones_own(merger, exact):
    run = merger.sampler(method="flow", flow=merger.trainer(rounds=1, **SMALL).run(), **QUICK)
    assert run.run().summary.log_evidence == pytest.approx(exact.summary.log_evidence, abs=0.5)


def test_a_training_on_arrays_takes_a_round():
    training = knell.mbhb.trainer(TAIJI, knell.mbhb.priors(), rounds=2, **SMALL)
    assert math.isfinite(next(iter(training)).validation_loss)
    assert not training.finished


def test_bad_input_is_refused(flow, merger):
    with pytest.raises(knell.InvalidInputError, match="a row of each"):
        knell.Trainer(np.zeros((300, 2)), np.zeros((2, 300)))
    with pytest.raises(knell.InvalidInputError, match="data"):
        flow.draw([1, 2, 3], 5)
    with pytest.raises(knell.InvalidInputError):
        knell.Flow.from_bytes(bytes(flow)[:-4])
    with pytest.raises(knell.InvalidInputError, match="flow"):
        merger.sampler(method="flow", flow=flow)
    with pytest.raises(knell.InvalidInputError, match="flow"):
        merger.sampler(method="flow", flow="flow.safetensors")
