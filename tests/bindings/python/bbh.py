"""Fits a four-parameter black-hole binary in bilby with knell and with dynesty, and compares."""

import logging
import math
import tempfile
import time

import bilby
from scipy import stats

TRUTH = {
    **{"chirp_mass": 30.0, "mass_ratio": 0.8, "luminosity_distance": 2500.0, "theta_jn": 0.6},
    **{"chi_1": 0.2, "chi_2": -0.1, "phase": 1.3, "psi": 2.6, "ra": 1.4, "dec": -1.2},
    "geocent_time": 1126259642.4,
}
FREE = {
    "chirp_mass": bilby.core.prior.Uniform(25, 35),
    "mass_ratio": bilby.core.prior.Uniform(0.25, 1),
    "luminosity_distance": bilby.core.prior.PowerLaw(2, 500, 5000),
    "theta_jn": bilby.core.prior.Sine(),
}
# Uniform draws from ellipsoids suit so few dimensions. bilby's default is a random walk.
DYNESTY = {"sample": "unif", "bound": "multi", "bootstrap": 0}
DYNESTY |= {"check_point": False, "print_progress": False}


def problem():
    bilby.core.utils.random.seed(1)
    grid = {"duration": 2, "sampling_frequency": 1024}
    generator = bilby.gw.WaveformGenerator(
        **grid,
        frequency_domain_source_model=bilby.gw.source.lal_binary_black_hole,
        waveform_arguments={"waveform_approximant": "IMRPhenomD", "minimum_frequency": 20},
    )
    interferometers = bilby.gw.detector.InterferometerList(["H1", "L1"])
    interferometers.set_strain_data_from_power_spectral_densities(
        **grid, start_time=TRUTH["geocent_time"] - 1.5
    )
    interferometers.inject_signal(waveform_generator=generator, parameters=dict(TRUTH))
    likelihood = bilby.gw.GravitationalWaveTransient(interferometers, generator)
    return likelihood, bilby.core.prior.PriorDict(TRUTH | FREE)


def differences(ours, theirs):
    """Of ln Z in standard errors, and the largest Kolmogorov-Smirnov distance of a parameter."""
    error = math.hypot(ours.log_evidence_err, theirs.log_evidence_err)
    distances = [stats.ks_2samp(ours.posterior[k], theirs.posterior[k]).statistic for k in FREE]
    return abs(ours.log_evidence - theirs.log_evidence) / error, max(distances)


def timed_fit(**options):
    with tempfile.TemporaryDirectory() as folder:
        likelihood, priors = problem()
        started_s = time.process_time()
        result = bilby.run_sampler(likelihood, priors, outdir=folder, save=False, seed=1, **options)
    print(
        f"{options['sampler']:8} ln B = {result.log_bayes_factor:.3f} +- "
        f"{result.log_evidence_err:.3f}, {result.num_likelihood_evaluations} calls, "
        f"{len(result.posterior)} draws, {time.process_time() - started_s:.1f} CPU s"
    )
    print(result.posterior[list(FREE)].quantile([0.05, 0.5, 0.95]).round(3))
    return result


if __name__ == "__main__":
    bilby.core.utils.logger.setLevel(logging.WARNING)
    results = timed_fit(sampler="knell"), timed_fit(sampler="dynesty", nlive=1000, **DYNESTY)
    sigmas, distance = differences(*results)
    print(f"ln Z differs by {sigmas:.1f} sigma; the largest KS distance is {distance:.3f}")
