"""Threads."""

from knell._calls import CData, Handle
from knell._capi import ffi, lib


class Pool(Handle):
    """Threads for fits and batches, the caller's included. No result depends on them.

    0 means one for each core. A forked child should make its own pool.
    """

    def __init__(self, threads: int = 0) -> None:
        super().__init__(lib.knell_pool_free, lib.knell_pool_create, threads)


def pointer_to(pool: Pool | None) -> CData:
    """None means the calling thread alone."""
    return ffi.NULL if pool is None else pool._pointer
