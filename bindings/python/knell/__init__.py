"""Bayesian parameter estimation for gravitational-wave mergers."""

from knell import galaxy, ground, mbhb, postmerger, simulate
from knell._calls import call, from_c_text, get
from knell._capi import ffi, lib
from knell.case import Case, Result
from knell.errors import (
    CaseWarning,
    InvalidInputError,
    InvalidLikelihoodError,
    KnellError,
    NotConvergedError,
    WrongStateError,
)
from knell.flow import Flow, Trainer, Training
from knell.ground import Network
from knell.pool import Pool
from knell.posterior import Posterior, Summary
from knell.priors import Prior, log_prior
from knell.sampler import Progress, Run, Sampler, SamplerOptions
from knell.space import Observatory

__version__ = from_c_text(get(lib.knell_version_get, ffi.new("int64_t*")))


def selftest(threads: int = 0) -> str:
    """Returns `knell selftest`'s report, or raises KnellError, naming the results that differ."""
    report = ffi.new("char[]", lib.KNELL_MESSAGE_SIZE)
    call(lib.knell_selftest_run, threads, report, len(report))
    return from_c_text(report)


__all__ = [
    "Case",
    "CaseWarning",
    "Flow",
    "InvalidInputError",
    "InvalidLikelihoodError",
    "KnellError",
    "Network",
    "NotConvergedError",
    "Observatory",
    "Pool",
    "Posterior",
    "Prior",
    "Progress",
    "Result",
    "Run",
    "Sampler",
    "SamplerOptions",
    "Summary",
    "Trainer",
    "Training",
    "WrongStateError",
    "galaxy",
    "ground",
    "log_prior",
    "mbhb",
    "postmerger",
    "selftest",
    "simulate",
]
