"""How columns and numbers are written in figures."""

import math
from typing import NamedTuple

from .fit import OSCILLATORS, Interval
from .style import literal


class Quantity(NamedTuple):
    symbol: str
    """In matplotlib's notation."""
    unit: str = ""
    exponent: int = 0
    """Figures count in this power of ten."""

    @property
    def scale(self) -> float:
        return 10.0**self.exponent

    @property
    def label(self) -> str:
        power = f"$10^{{{self.exponent}}}$ " if self.exponent else ""
        unit = self.unit.replace("M☉", r"$M_\odot$").replace("1/s", "s$^{-1}$")
        if (self.unit, self.exponent) in _PREFIXED:
            power, unit = "", _PREFIXED[self.unit, self.exponent]
        return f"{self.symbol} [{power}{unit}]" if unit else self.symbol


MODELS = {"postmerger": "Neutron-star merger remnant", "mbhb": "Massive black-hole binary"}

_PREFIXED = {("Mpc", 3): "Gpc", ("s", -6): "µs"}

SUBSCRIPTS = {name: rf"\mathrm{{{name}}}" for name in OSCILLATORS} | {"2m0": r"2\!-\!0"}

_QUANTITIES = {
    "log_likelihood": Quantity(r"$\ln\Lambda$"),
    "spectral_peak": Quantity("spectral peak", "Hz"),
    "chirp_mass": Quantity(r"$\mathcal{M}$", "M☉"),
    "merger_time": Quantity(r"$t_\mathrm{merger}$", "s", -6),
    "chirp_mass_source": Quantity(r"$\mathcal{M}_\mathrm{source}$", "M☉"),
    "lambda_tilde": Quantity(r"$\tilde\Lambda$"),
    "mass_ratio": Quantity("$q$"),
    "chi_1": Quantity(r"$\chi_1$"),
    "chi_2": Quantity(r"$\chi_2$"),
    "coalescence_time": Quantity("$t_c$", "s"),
    "phase": Quantity(r"$\phi_c$", "rad"),
    "luminosity_distance": Quantity("$d_L$", "Mpc", 3),
    "theta_jn": Quantity(r"$\theta_{JN}$", "rad"),
    "ecliptic_latitude": Quantity(r"$\beta$", "rad"),
    "ecliptic_longitude": Quantity(r"$\lambda$", "rad"),
    "psi": Quantity(r"$\psi$", "rad"),
    "detector_time": Quantity(r"$t_\mathrm{det}$", "s"),
    "detector_latitude": Quantity(r"$\beta_\mathrm{det}$", "rad"),
    "detector_longitude": Quantity(r"$\lambda_\mathrm{det}$", "rad"),
    "detector_psi": Quantity(r"$\psi_\mathrm{det}$", "rad"),
}
for _name, _index in SUBSCRIPTS.items():
    _QUANTITIES |= {
        f"log10_amplitude_{_name}": Quantity(rf"$\log_{{10}} A_{{{_index}}}$"),
        f"log10_damping_time_{_name}": Quantity(rf"$\log_{{10}} (T_{{{_index}}}/\mathrm{{s}})$"),
        f"f_{_name}": Quantity(f"$f_{{{_index}}}$", "Hz"),
        f"alpha_{_name}": Quantity(rf"$\alpha_{{{_index}}}$", "1/s"),
        f"phase_{_name}": Quantity(rf"$\psi_{{{_index}}}$", "rad"),
    }


def quantity(name: str, typical_value: float = 1) -> Quantity:
    """A column that is not known goes by its own name."""
    known = _QUANTITIES.get(name, Quantity(literal(name)))
    if known.unit == "M☉" and typical_value >= 1000:
        return known._replace(exponent=math.floor(math.log10(typical_value)))
    return known


def formatted(value: float, form: str) -> str:
    return form.format(value) if math.isfinite(value) else ""


def decimals_of(interval: Interval) -> int:
    """Enough for two digits of the interval's half width."""
    half_width = (interval.upper - interval.lower) / 2
    if not 0 < half_width < math.inf:
        return 3
    return min(12, max(0, 1 - math.floor(math.log10(half_width))))


def with_errors(interval: Interval, scale: float = 1) -> str:
    lower, median, upper = scaled = Interval(*(value / scale for value in interval))
    d = decimals_of(scaled)
    return f"${median:z.{d}f}_{{-{median - lower:z.{d}f}}}^{{+{upper - median:z.{d}f}}}$"
