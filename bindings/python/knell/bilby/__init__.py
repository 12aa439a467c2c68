"""knell's likelihoods and priors as bilby objects, and the sampler that bilby calls "knell"."""

from knell.bilby.likelihood import Likelihood, PostmergerLikelihood
from knell.bilby.priors import to_prior_dict
from knell.bilby.sampler import Knell

__all__ = ["Knell", "Likelihood", "PostmergerLikelihood", "to_prior_dict"]
