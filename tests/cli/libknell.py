"""Parts of knell.h, through ctypes."""

import ctypes
from functools import cache
from pathlib import Path

import numpy as np
from support import BUILD

GEOMETRIES = {"barycentre": 1, "arrival": 2}


class Handle(ctypes.c_void_p):
    """Is passed as it is, and not by reference."""


class Observatory(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_int64),
        ("mission", ctypes.c_char_p),
        ("orbit_phase_rad", ctypes.c_double),
        ("rotation_phase_rad", ctypes.c_double),
        ("tdi_generation", ctypes.c_int64),
        ("geometry", ctypes.c_int64),
        ("reference_time_s", ctypes.c_double),
        ("confusion_years", ctypes.c_double),
        ("noise_frequency_hz", ctypes.c_void_p),
        ("noise_psd_per_hz", ctypes.c_void_p),
        ("noise_length", ctypes.c_int64),
    )


@cache
def library():
    """libknell's own functions are found through it too."""
    return ctypes.CDLL(BUILD / "capi/io/libknell-io.so")


def attempt(name, *arguments):
    """The status and the message. An array stands for its address and its length in doubles."""
    passed = []
    for argument in arguments:
        if isinstance(argument, np.ndarray):
            passed += [ctypes.c_void_p(argument.ctypes.data), ctypes.c_int64(argument.nbytes // 8)]
        elif isinstance(argument, int | float):
            passed.append({int: ctypes.c_int64, float: ctypes.c_double}[type(argument)](argument))
        elif isinstance(argument, Path):
            passed.append(bytes(argument))
        elif argument is None or isinstance(argument, Handle):
            passed.append(argument)
        else:
            passed.append(ctypes.byref(argument))
    message = ctypes.create_string_buffer(2048)
    return getattr(library(), name)(*passed, message), message.value.decode()


def call(name, *arguments):
    status, message = attempt(name, *arguments)
    assert status == 0, message


def make(name, *arguments):
    """Calls a function whose last output is a new handle."""
    address = ctypes.c_void_p()
    call(name, *arguments, address)
    return Handle(address.value)


def observatory(**fields):
    made = Observatory()
    call("knell_observatory_init", made, ctypes.sizeof(made))
    for name, value in fields.items():
        setattr(made, name, value)
    return made


def waveform(point, frequencies):
    """The amplitude, phase and t(f) - t_c, and the peak frequency."""
    rows, peak = np.empty((len(frequencies), 3)), ctypes.c_double()
    call("knell_mbhb_get_waveform", point, frequencies, rows, peak)
    return *rows.T, peak.value


def michelson(seen_by, point, time_origin, frequencies):
    rows = np.empty((len(frequencies), 3), complex)
    call("knell_mbhb_get_response", seen_by, point, time_origin, frequencies, rows)
    return rows.T


def psd(seen_by, frequencies):
    rows = np.empty((len(frequencies), 2))
    call("knell_observatory_get_psd", seen_by, frequencies, rows)
    return rows.T


def to_detector_frame(seen_by, points):
    moved = np.array(points, order="C")
    call("knell_mbhb_change_frame", seen_by, 1, moved)
    return moved
