"""`knell-report`. It imports matplotlib only once the options are known to be good."""

import argparse
import importlib.util
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from .campaign import STATISTICS_NAME, TABLE_NAME, Campaign
from .files import InputError, write_atomically
from .fit import Fit

if TYPE_CHECKING:
    from .page import Report

_NEEDED = ("matplotlib", "corner", "scipy", "h5py")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="knell-report",
        description="Draws a fit's result or a campaign's table, as one HTML page.",
    )
    add = parser.add_argument
    add("input", type=Path, help="a result in JSON or HDF5, or a campaign's folder")
    add("--out", type=Path, metavar="PAGE.html", help="default: NAME.html, or FOLDER/report.html")
    add("--figures", type=Path, metavar="FOLDER", help="write each figure there too")
    add("--format", choices=("pdf", "png"), help="of those figures; default: pdf")
    add("--truth", type=Path, metavar="truth.toml", help="mark a simulation's true values")
    add("--parameters", metavar="NAME,...", help="one corner plot, of these columns")
    return parser


def _read(options: argparse.Namespace) -> Fit | Campaign:
    path: Path = options.input
    if path.suffix.lower() == ".dat":
        raise InputError(f"{path}: a .dat result has the draws alone; fit to .json or .hdf5")
    if not (path.is_dir() or path.name in (STATISTICS_NAME, TABLE_NAME)):
        return Fit(path, options.truth)
    if options.truth or options.parameters:
        raise InputError("--truth and --parameters are for one fit, and not for a campaign")
    return Campaign(path)


def _page_path(source: Fit | Campaign, options: argparse.Namespace) -> Path:
    own = (
        source.path.with_suffix(".html")
        if isinstance(source, Fit)
        else source.folder / "report.html"
    )
    page: Path = options.out or own
    if page.suffix.lower() not in (".html", ".htm") or page.is_dir():
        raise InputError(f"{page}: expected the page to be a file whose name ends in .html")
    if options.out and not page.parent.is_dir():
        raise InputError(f"{page}: its folder does not exist")
    if options.format and not options.figures:
        raise InputError("--format has no effect without --figures")
    return page


def _import_corner() -> None:
    """If ArviZ is installed, corner would spend seconds on importing it, to no use here."""
    unused = [name for name in ("arviz", "arviz_base", "xarray") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(unused))  # type: ignore[arg-type]
    try:
        importlib.import_module("corner")
    finally:
        for name in unused:
            del sys.modules[name]


def _make_report(source: Fit | Campaign, options: argparse.Namespace) -> "Report":
    if isinstance(source, Campaign):
        from .campaign_report import report_campaign

        return report_campaign(source)
    _import_corner()
    from .fit_report import report_fit

    return report_fit(source, (options.parameters or "").replace(",", " ").split())


def _write(report: "Report", page: Path, options: argparse.Namespace) -> None:
    """Everything is drawn first, so that a failure leaves earlier files as they were."""
    from .page import to_html
    from .style import to_bytes

    files = {page: to_html(report).encode(errors="replace")}
    if options.figures:
        extension = options.format or "pdf"
        for plate in report.plates:
            files[options.figures / f"{plate.name}.{extension}"] = to_bytes(plate.figure, extension)
        try:
            options.figures.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{options.figures}: cannot be a folder: {error.strerror}") from None
    for path, content in files.items():
        write_atomically(path, content)


def _fail(status: int, message: object) -> int:
    print(f"knell-report: {message}", file=sys.stderr)
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    if missing := [name for name in _NEEDED if importlib.util.find_spec(name) is None]:
        advice = f"install knell's extra [report], or: pip install {' '.join(missing)}"
        return _fail(1, f"the figures need {', '.join(missing)}; {advice}")
    try:
        source = _read(options)
        page = _page_path(source, options)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from")
            report = _make_report(source, options)
            _write(report, page, options)
    except InputError as error:
        return _fail(2, error)
    except (ValueError, LookupError, ArithmeticError) as error:
        return _fail(2, f"{options.input}: has numbers that cannot be drawn: {error}")
    except OSError as error:
        return _fail(1, error)
    for alarm in report.alarms:
        print(f"warning: {alarm}", file=sys.stderr)
    print(f"The page is at {page.resolve().as_uri()}")
    return 0
