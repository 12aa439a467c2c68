# cffi makes this module from knell.h.
from typing import Any

ffi: Any
lib: Any
