"""The prior of each parameter."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from knell import _structs
from knell._arrays import Array, Points, as_points, span
from knell._calls import CData, call
from knell._capi import ffi, lib
from knell.errors import InvalidInputError

PriorKind = Literal["uniform", "periodic", "log-uniform", "normal", "fixed", "sine", "cosine"]


@dataclass(frozen=True)
class Prior:
    """The prior of one parameter. Make it with one of the class methods."""

    kind: PriorKind
    minimum: float
    maximum: float
    mean: float = 0.0
    sigma: float = 1.0

    @classmethod
    def uniform(cls, minimum: float, maximum: float) -> Self:
        return cls("uniform", minimum, maximum)

    @classmethod
    def periodic(cls, minimum: float, maximum: float) -> Self:
        """Uniform, with its two ends joined."""
        return cls("periodic", minimum, maximum)

    @classmethod
    def log_uniform(cls, minimum: float, maximum: float) -> Self:
        return cls("log-uniform", minimum, maximum)

    @classmethod
    def normal(
        cls, mean: float, sigma: float, minimum: float = -math.inf, maximum: float = math.inf
    ) -> Self:
        """The mean and sigma are those before it is cut at its bounds."""
        return cls("normal", minimum, maximum, mean, sigma)

    @classmethod
    def fixed(cls, value: float) -> Self:
        return cls("fixed", value, value)

    @classmethod
    def sine(cls, minimum: float = 0.0, maximum: float = math.pi) -> Self:
        return cls("sine", minimum, maximum)

    @classmethod
    def cosine(cls, minimum: float = -math.pi / 2, maximum: float = math.pi / 2) -> Self:
        return cls("cosine", minimum, maximum)


Priors = Mapping[str, Prior]


def to_c_priors(priors: Priors, names: Sequence[str]) -> tuple[CData, int]:
    """The priors in the order of the names, which must be just theirs, and their number."""
    missing = [name for name in names if name not in priors]
    unknown = [name for name in priors if name not in names]
    if missing or unknown:
        problem = f"has the unknown {unknown[0]!r}" if unknown else f"lacks {missing[0]!r}"
        raise InvalidInputError(f"priors {problem}; expected {', '.join(names)}")
    rows = []
    for name in names:
        prior = priors[name]
        if not isinstance(prior, Prior):
            raise TypeError(f"the prior of {name} is {prior!r}; expected a knell.Prior")
        rows.append(vars(prior) | {"kind": _structs.to_constant("prior", prior.kind)})
    return ffi.new("knell_prior[]", rows), len(rows)


def from_c_priors(array: CData, names: Sequence[str]) -> dict[str, Prior]:
    return {
        name: Prior(_structs.from_constant("prior", p.kind), p.minimum, p.maximum, p.mean, p.sigma)
        for name, p in zip(names, array, strict=True)
    }


def log_prior(priors: Priors, points: Points) -> Array:
    """The joint log density at each point."""
    names = list(priors)
    array = as_points(points, names)
    density = np.empty(array.shape[:-1])
    call(lib.knell_prior_evaluate, *to_c_priors(priors, names), *span(array), *span(density))
    return density[()]
