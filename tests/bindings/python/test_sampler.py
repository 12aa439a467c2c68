"""A likelihood of one's own: evidence, stopping, checkpoints and errors."""

import ctypes
import gc
import math
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import stats
from support import QUICK, remnant_in_ligo, remnant_priors

import knell
from knell import Prior

BOX = {"x": Prior.uniform(-5, 5), "y": Prior.uniform(-5, 5)}


def gaussian(points):
    return -0.5 * np.sum(points**2, axis=1) - math.log(2 * math.pi)


def quick_sampler(log_likelihood=gaussian, **options):
    return knell.Sampler(BOX, log_likelihood, **QUICK | options)


@pytest.fixture(scope="module")
def unbroken():
    return quick_sampler().run().table.tobytes()


class Stop(Exception):
    pass


def stop_after(calls):
    def watch(progress):
        if progress.likelihood_calls > calls:
            raise Stop

    return watch


def test_a_gaussian_has_its_evidence_and_spread():
    seen = []
    posterior = knell.Sampler(BOX, gaussian).run(on_progress=seen.append)
    summary = posterior.summary
    assert summary.verdict == "converged"
    assert summary.log_evidence == pytest.approx(-math.log(100), abs=0.03)
    assert list(posterior) == ["x", "y", "log_likelihood", "log_prior"]
    np.testing.assert_allclose(posterior.points.std(axis=0), 1, rtol=0.05)
    np.testing.assert_allclose(posterior["log_likelihood"], gaussian(posterior.points))
    assert (seen[-1].phase, seen[-1].likelihood_calls) == ("finished", summary.likelihood_calls)
    assert "annealing" in {progress.phase for progress in seen}


@pytest.mark.parametrize(
    ("prior", "density"),
    [
        (Prior.uniform(0, 4), 0.25),
        (Prior.periodic(0, 2), 0.5),
        (Prior.log_uniform(0.1, 9), stats.loguniform(0.1, 9).pdf(0.5)),
        (Prior.normal(1, 2, minimum=0), stats.truncnorm(-0.5, np.inf, 1, 2).pdf(0.5)),
        (Prior.sine(), math.sin(0.5) / 2),
        (Prior.cosine(), math.cos(0.5) / 2),
        (Prior.fixed(0.5), 1),
    ],
)
def test_each_prior_has_its_density(prior, density):
    assert knell.log_prior({"x": prior}, [0.5]) == pytest.approx(math.log(density))


def test_ask_and_tell_and_threads_give_the_same_bytes(unbroken):
    sampler = quick_sampler(None, pool=knell.Pool(2))
    while not sampler.finished:
        sampler.tell(gaussian(sampler.ask()))
    assert sampler.posterior().table.tobytes() == unbroken
    assert quick_sampler(seed=2).run().table.tobytes() != unbroken


def test_a_run_goes_on_after_an_exception_in_the_likelihood(unbroken):
    batches = iter(range(10**6))

    def faulty(points):
        if next(batches) == 5:
            raise Stop
        return gaussian(points)

    sampler = quick_sampler(faulty)
    with pytest.raises(Stop):
        sampler.run()
    assert sampler.run().table.tobytes() == unbroken


def test_a_stopped_run_resumes_from_its_file(unbroken, tmp_path):
    path = tmp_path / "checkpoint"
    with pytest.raises(Stop):
        quick_sampler().run(on_progress=stop_after(1000), checkpoint=path)
    seen = []
    assert quick_sampler().run(on_progress=seen.append, checkpoint=path).table.tobytes() == unbroken
    assert seen[0].likelihood_calls > 1000
    with pytest.raises(knell.InvalidInputError, match="data"):
        quick_sampler(identity=b"other").run(checkpoint=path)


def test_an_edited_likelihood_does_not_resume_unless_it_has_an_identity(tmp_path):
    def edited(points):
        return 2 * gaussian(points)

    path = tmp_path / "checkpoint"
    quick_sampler().run(checkpoint=path)
    saved, refused = path.read_bytes(), quick_sampler(edited)
    for _ in range(2):
        with pytest.raises(knell.InvalidInputError, match="another likelihood"):
            refused.run(checkpoint=path)
    assert path.read_bytes() == saved

    named, resumed = quick_sampler(identity=b"same"), quick_sampler(edited, identity=b"same")
    named.step()
    resumed.load(named.save())
    assert resumed.progress == named.progress


def test_a_run_resumes_from_bytes(unbroken):
    first, second = quick_sampler(), quick_sampler()
    next(progress for progress in first if progress.phase == "posterior")
    with pytest.raises(knell.InvalidInputError):
        second.load(first.save()[:-8])
    second.load(first.save())
    assert second.progress == first.progress
    assert second.run().table.tobytes() == unbroken


def test_ctrl_c_stops_a_built_in_fit_that_can_then_go_on():
    likelihood, _ = remnant_in_ligo()
    run = likelihood.sampler(remnant_priors(), particles=64, effective_draws=2**20)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.2, signal.pthread_kill, [threading.get_ident(), signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        run.run()
    signal.signal(signal.SIGINT, previous)
    assert not run.finished
    run.step()


def heap_bytes():
    class Usage(ctypes.Structure):
        _fields_ = [("counts", ctypes.c_size_t * 10)]

    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = Usage
    counts = mallinfo().counts
    return counts[4] + counts[7]  # In mapped and in ordinary blocks.


@pytest.mark.parametrize("exception", [Stop, KeyboardInterrupt])
def test_an_interrupted_run_leaks_nothing(exception):
    def fail(_):
        raise exception

    def interrupt():
        with pytest.raises(exception):
            quick_sampler(fail, pool=knell.Pool(2)).run()

    def growth(action):
        gc.collect()
        before = heap_bytes()
        kept = action()
        gc.collect()
        return heap_bytes() - before, kept

    interrupt()
    one_sampler, _ = growth(quick_sampler)
    leaked, _ = growth(lambda: [interrupt() for _ in range(20)])
    assert leaked < one_sampler / 10


def test_threads_that_share_a_run_take_turns(unbroken):
    sampler = quick_sampler()

    def step_to_the_end(_):
        with pytest.raises(knell.WrongStateError, match="finished"):
            list(iter(sampler.step, "never"))

    with ThreadPoolExecutor(3) as threads:
        list(threads.map(step_to_the_end, range(3)))
    assert sampler.posterior().table.tobytes() == unbroken


def test_an_unconverged_run_raises_and_keeps_its_draws():
    with pytest.raises(knell.NotConvergedError, match="max_likelihood_calls") as raised:
        quick_sampler(effective_draws=10**5, max_likelihood_calls=5000).run()
    assert raised.value.posterior.summary.verdict == "call-limit"
    assert np.all(np.abs(raised.value.posterior.points) <= 5)


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (lambda: quick_sampler(lambda p: p[:, 0] * np.nan).run(), ValueError, "NaN at point 0"),
        (lambda: quick_sampler(lambda p: 0.0).run(), ValueError, "128 points were asked for"),
        (lambda: quick_sampler(lambda p: p).run(), ValueError, "expected one dimension"),
        (lambda: quick_sampler(lambda p: p[:, 0] * 1j).run(), ValueError, "expected real"),
        (lambda: quick_sampler(None).run(), knell.WrongStateError, "ask and tell"),
        (lambda: quick_sampler().posterior(), knell.WrongStateError, "has not finished"),
        (lambda: quick_sampler(particles=3), knell.InvalidInputError, "particles is 3"),
        (lambda: quick_sampler(seed=-1), knell.InvalidInputError, "seed is -1"),
        (lambda: quick_sampler(method="mcmc"), knell.InvalidInputError, "exact, flow"),
        (lambda: quick_sampler(nlive=5), TypeError, "unknown option 'nlive'"),
        (lambda: knell.Sampler({"x": Prior.uniform(1, 0)}), ValueError, "minimum < maximum"),
        (lambda: knell.Sampler({"x": (0, 1)}), TypeError, "knell.Prior"),
        (lambda: knell.Sampler({"log_prior": BOX["x"]}), ValueError, "names a column"),
        (lambda: knell.Pool(-1), knell.InvalidInputError, "threads"),
    ],
)
def test_misuse_raises_with_its_cause(action, error, message):
    with pytest.raises(error, match=message):
        action()
