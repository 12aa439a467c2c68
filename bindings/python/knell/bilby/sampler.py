"""bilby.run_sampler(..., sampler="knell")."""

import dataclasses
import math
import time
from pathlib import Path
from typing import Any, ClassVar, cast

import bilby
import numpy as np
from bilby.core.utils import logger

import knell
from knell._arrays import Array
from knell.bilby.likelihood import Likelihood
from knell.bilby.priors import from_bilby
from knell.bilby.processes import exit_on_signals, in_parallel
from knell.posterior import STATISTIC_NAMES, Posterior

_PROBE_COUNT = 32
_REPORT_INTERVAL_S = 10


class Knell(bilby.core.sampler.base_sampler.Sampler):  # type: ignore[misc]
    """knell's preconditioned Monte Carlo. A run that does not converge raises NotConvergedError.

    Parameters
    ==========
    seed, method, particles, effective_draws, max_likelihood_calls, flow:
        As in knell.SamplerOptions. The seed is 1 unless it is given.
    npool: int
        Processes for the likelihood, or threads for one of knell's own. No result depends on it.
    pool:
        Your own pool, with a `map` method, in place of those processes.
    resume: bool
        Whether to go on from the checkpoint of an interrupted run.
    check_point_delta_t: float
        Seconds between checkpoints. SIGINT, SIGTERM and SIGALRM write one too, and exit.
    """

    sampler_name = "knell"
    sampling_seed_key = "seed"
    default_kwargs: ClassVar[dict[str, Any]] = {
        **dict.fromkeys(knell.SamplerOptions.__annotations__),
        "pool": None,
        "resume": True,
        "check_point_delta_t": 600,
    }

    def _translate_kwargs(self, kwargs: dict[str, Any]) -> None:
        super()._translate_kwargs(kwargs)
        for name in kwargs.keys() & self.check_point_equiv_kwargs:
            kwargs["check_point_delta_t"] = kwargs.pop(name)
        for name in kwargs.keys() & self.npool_equiv_kwargs:
            self._npool = kwargs.pop(name)

    def run_sampler(self) -> Any:
        # A pool can be neither saved with the result nor sent to itself with this object.
        pool, self.kwargs["pool"] = self.kwargs["pool"], None
        self._reported_s = time.monotonic()
        priors = self._priors_of_own_model()
        posterior = self._fit_unit_cube(pool) if priors is None else self._fit_own_model(priors)

        self.result.samples = np.column_stack([posterior[k] for k in self.search_parameter_keys])
        self.result.log_likelihood_evaluations = posterior["log_likelihood"]
        self.result.log_evidence = posterior.summary.log_evidence
        self.result.log_evidence_err = posterior.summary.log_evidence_error
        self.result.num_likelihood_evaluations = posterior.summary.likelihood_calls
        self.result.meta_data["knell"] = {
            "version": knell.__version__,
            "converged": posterior.summary.verdict == "converged",
            "effective_sample_size": posterior.summary.effective_draws,
            "diagnostics": dataclasses.asdict(posterior.summary),
        }
        return self.result

    @property
    def _options(self) -> knell.SamplerOptions:
        names = knell.SamplerOptions.__annotations__
        return cast(knell.SamplerOptions, {name: self.kwargs[name] for name in names})

    def _report(self, progress: knell.Progress) -> None:
        if time.monotonic() - self._reported_s >= _REPORT_INTERVAL_S:
            self._reported_s = time.monotonic()
            logger.info(
                f"knell: {progress.phase}, {progress.fraction_done:.0%} done after "
                f"{progress.likelihood_calls} likelihood calls"
            )

    def _complete(self, run: knell.Run) -> Posterior:
        """Runs to the end. The checkpoint outlives only a run that was interrupted."""
        self.kwargs.update(run.options, flow=None)  # They are saved with the result.
        _, (folder,) = self.get_expected_outputs(self.outdir, self.label)
        checkpoint = Path(folder, "checkpoint")
        checkpoint.parent.mkdir(parents=True, exist_ok=True)
        if not self.kwargs["resume"]:
            checkpoint.unlink(missing_ok=True)
        try:
            with exit_on_signals(self.exit_code):
                return run.run(
                    on_progress=self._report,
                    checkpoint=checkpoint,
                    checkpoint_interval_s=self.kwargs["check_point_delta_t"],
                )
        except knell.InvalidInputError as error:
            if checkpoint.exists():
                error.add_note(f"resume=False ignores {checkpoint} and starts afresh")
            raise
        finally:
            if run.finished:
                checkpoint.unlink(missing_ok=True)

    def _priors_of_own_model(self) -> dict[str, knell.Prior] | None:
        """The priors, if the likelihood and they are all knell's, so that its own moves apply."""
        if type(self.likelihood).log_likelihood_ratio is not Likelihood.log_likelihood_ratio:
            return None
        priors = {name: from_bilby(prior) for name, prior in self.priors.items()}
        names = set(self.likelihood.model.parameter_names)
        if self.use_ratio and priors.keys() == names and None not in priors.values():
            return cast(dict[str, knell.Prior], priors)
        logger.warning(
            "knell: the model's own moves need use_ratio, and priors that knell has on just its "
            "parameters. The general sampler is slower, and may miss modes."
        )
        return None

    def _fit_own_model(self, priors: dict[str, knell.Prior]) -> Posterior:
        pool = knell.Pool(self.npool or 1)
        return self._complete(self.likelihood.model.sampler(priors, pool=pool, **self._options))

    def _fit_unit_cube(self, pool: Any) -> Posterior:
        """Any prior of bilby's is a map from the unit cube, so that is what knell samples."""
        cube = {
            name: knell.Prior.periodic(0, 1)
            if self.priors[name].boundary == "periodic"
            else knell.Prior.uniform(0, 1)
            for name in self.search_parameter_keys
        }
        with in_parallel(self._log_likelihoods, self.npool or 1, pool) as log_likelihoods:
            run = knell.Sampler(cube, log_likelihoods, identity=self._identity(), **self._options)
            try:
                posterior = self._complete(run)
            except knell.NotConvergedError as error:
                error.posterior = error.posterior and self._rescaled(error.posterior)
                raise
        log_evidence = posterior.summary.log_evidence - self._log_allowed_share()
        posterior.summary = dataclasses.replace(posterior.summary, log_evidence=log_evidence)
        return self._rescaled(posterior)

    def _values_at(self, unit_point: Array) -> list[float]:
        values: dict[str, float] = {}
        keys = self.search_parameter_keys
        for name, value in zip(keys, self.prior_transform(unit_point), strict=True):
            prior = self.priors[name]
            if isinstance(prior, bilby.core.prior.JointPrior) and np.size(value) != 1:
                # The last of a joint prior's parameters gives the values of all.
                values.update(zip(prior.dist.names, np.ravel(value), strict=False))
            else:
                values[name] = np.asarray(value).item()
        return [values[name] for name in keys]

    def _log_likelihood_at(self, unit_point: Array) -> float:
        values = self._values_at(unit_point)
        # An unbounded prior maps the cube's faces to infinity.
        if any(map(math.isinf, values)):
            return -math.inf
        parameters = self.parameters | dict(zip(self.search_parameter_keys, values, strict=True))
        if self.constraint_parameter_keys and not self.priors.evaluate_constraints(parameters):
            return -math.inf
        log_likelihood = float(np.asarray(self.log_likelihood(values)).item())
        if not log_likelihood < math.inf:
            message = f"the log-likelihood is {log_likelihood} at {parameters}"
            raise knell.InvalidLikelihoodError(message)
        return log_likelihood

    def _log_likelihoods(self, unit_points: Array) -> Array:
        return np.array([self._log_likelihood_at(point) for point in unit_points])

    def _rescaled(self, posterior: Posterior) -> Posterior:
        """Without the log prior, which bilby computes."""
        values = np.reshape([self._values_at(p) for p in posterior.points], (-1, self.ndim))
        table = np.column_stack([values, posterior["log_likelihood"]])
        names = [*self.search_parameter_keys, STATISTIC_NAMES[0]]
        return Posterior(names, table, posterior.summary)

    def _identity(self) -> bytes:
        """The problem as a few points show it, rounded so that another machine sees the same."""
        probes = np.random.default_rng(0).random((_PROBE_COUNT, self.ndim))
        seen = np.column_stack([[*map(self._values_at, probes)], self._log_likelihoods(probes)])
        return " ".join([*self.search_parameter_keys, *(f"{x:.7g}" for x in seen.flat)]).encode()

    def _log_allowed_share(self) -> float:
        """bilby's evidence is for the prior normalised over what its constraints allow."""
        keys = (*self.search_parameter_keys, *self.fixed_parameter_keys)
        # bilby estimates it with its global generator, whose stream must go on as it would have.
        generator = bilby.core.utils.random.rng.bit_generator
        state = generator.state
        generator.state = type(generator)(self.kwargs["seed"]).state
        try:
            return -math.log(self.priors.normalize_constraint_factor(keys))
        finally:
            generator.state = state
