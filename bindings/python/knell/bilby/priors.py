"""Priors, to and from bilby's."""

import math
from typing import Any

from bilby.core import prior as theirs

from knell.priors import Prior, Priors

_BOUNDED = {
    "uniform": theirs.Uniform,
    "log-uniform": theirs.LogUniform,
    "sine": theirs.Sine,
    "cosine": theirs.Cosine,
}


def _to_bilby(prior: Prior, name: str) -> Any:
    bounds = {"minimum": prior.minimum, "maximum": prior.maximum}
    if prior.kind == "fixed":
        return theirs.DeltaFunction(prior.minimum, name=name)
    if prior.kind == "periodic":
        return theirs.Uniform(**bounds, name=name, boundary="periodic")
    if prior.kind != "normal":
        return _BOUNDED[prior.kind](**bounds, name=name)
    if math.isinf(prior.minimum) and math.isinf(prior.maximum):
        return theirs.Gaussian(prior.mean, prior.sigma, name=name)
    return theirs.TruncatedGaussian(prior.mean, prior.sigma, **bounds, name=name)


def to_prior_dict(priors: Priors) -> Any:
    """A bilby PriorDict."""
    return theirs.PriorDict({name: _to_bilby(prior, name) for name, prior in priors.items()})


def from_bilby(prior: Any) -> Prior | None:
    """None where knell has no equal. A subclass may have any density, so it has none."""
    kind = type(prior)
    if kind is theirs.DeltaFunction:
        return Prior.fixed(prior.peak)
    if kind in (theirs.Gaussian, theirs.TruncatedGaussian):
        return Prior.normal(prior.mu, prior.sigma, prior.minimum, prior.maximum)
    if kind is theirs.Uniform and prior.boundary == "periodic":
        return Prior.periodic(prior.minimum, prior.maximum)
    for name, bounded in _BOUNDED.items():
        if kind is bounded:
            return Prior(name, prior.minimum, prior.maximum)  # type: ignore[arg-type]
    return None
