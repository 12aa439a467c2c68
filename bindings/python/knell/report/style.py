"""What all figures have in common."""

import functools
import io
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, ParamSpec, TypeVar

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

# Okabe and Ito's colours, which people with colour blindness can tell apart.
BLUE, ORANGE, GREEN, PURPLE = "#0072B2", "#E69F00", "#009E73", "#CC79A7"
RED, SKY, INK, GREY = "#D55E00", "#56B4E9", "#1A1A1A", "#8A8A8A"
ALARM = "#B00020"

WIDTH_IN = 5.4
"""Scaled to a journal's column, the text is still of 7 points."""

_P = ParamSpec("_P")
_T = TypeVar("_T")

_MAX_NAME_LENGTH = 40
_PAGE_DPI, _PRINT_DPI = 180, 300

# Matplotlib brings these fonts along, so a figure looks the same everywhere.
_SETTINGS: dict[str, Any] = {
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "font.size": 11,
    "mathtext.fontset": "stix",
    "axes.formatter.use_mathtext": True,
    "axes.formatter.useoffset": False,
    "axes.linewidth": 0.7,
    "axes.titlesize": 11,
    "lines.linewidth": 1.2,
    "legend.frameon": False,
    "legend.fontsize": 10,
    "legend.handlelength": 1.5,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.2,
    "xtick.direction": "in",
    "ytick.direction": "in",
    "xtick.top": True,
    "ytick.right": True,
    "xtick.labelsize": 10,
    "ytick.labelsize": 10,
    "pdf.fonttype": 42,  # Journals refuse Type 3.
}


class Plate(NamedTuple):
    """A figure, with the name of its file and its words on the page."""

    name: str
    title: str
    caption: str
    figure: Figure


def styled(function: Callable[_P, _T]) -> Callable[_P, _T]:
    """Runs it with these settings, whatever the user's own are."""

    @functools.wraps(function)
    def wrapper(*arguments: _P.args, **options: _P.kwargs) -> _T:
        with matplotlib.style.context(["default", _SETTINGS]):
            return function(*arguments, **options)

    return wrapper


def literal(text: str) -> str:
    """A user's text, on one short line, as matplotlib must get it to draw just that."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    if len(text) > _MAX_NAME_LENGTH:
        half = _MAX_NAME_LENGTH // 2
        text = f"{text[: half - 1]}…{text[-half:]}"
    return text.replace("$", r"\$")


def new_figure(height_in: float, width_in: float = WIDTH_IN) -> Figure:
    return Figure((width_in, height_in), layout="constrained")


def legend_above(axes: Axes, columns: int, **options: Any) -> None:
    axes.legend(
        loc="lower center", bbox_to_anchor=(0.5, 1), borderaxespad=0, ncols=columns, **options
    )


def stamp(plates: Iterable[Plate], caveat: str) -> None:
    """A figure that is taken out of its page must still say that it is not to be trusted."""
    for plate in plates if caveat else ():
        plate.figure.suptitle(caveat, x=0.98, ha="right", color=ALARM, weight="bold")


@styled
def to_bytes(figure: Figure, file_format: str) -> bytes:
    """The same figure gives the same bytes."""
    stream = io.BytesIO()
    undated = {"CreationDate": None} if file_format == "pdf" else {}
    figure.savefig(stream, format=file_format, dpi=_PRINT_DPI, metadata=undated)
    return stream.getvalue()


@styled
def to_webp(figure: Figure) -> bytes:
    """It loses nothing, and has half the bytes of a PNG."""
    figure.set_dpi(_PAGE_DPI)
    pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    image = Image.frombytes("RGBA", size, pixels).convert("RGB")
    stream = io.BytesIO()
    image.save(stream, "WEBP", lossless=True, method=1, quality=30)
    return stream.getvalue()
