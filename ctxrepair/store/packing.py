"""Named arrays as one run of bytes, which can be read back without copying.

`numpy.savez` would do, but it opens a zip member for each array, and the index has dozens for every file.
"""

import marshal
from functools import cache

import numpy as np

from ctxrepair.store.arrays import Arrays

ALIGNMENT = 16


def pack(arrays: Arrays) -> bytes:
    return b"".join(packed_chunks(arrays))


def unpack(content: bytes | memoryview) -> Arrays:
    """The arrays are read-only views of `content`."""
    header_size = int.from_bytes(content[:4])
    position = _aligned(4 + header_size)
    arrays = {}
    for name, dtype, shape, size in marshal.loads(content[4 : 4 + header_size]):
        arrays[name] = np.frombuffer(content, dtype, size, position).reshape(shape)
        position = _aligned(position + arrays[name].nbytes)
    return arrays


def packed_chunks(arrays: Arrays) -> list[bytes | memoryview]:
    """A header with each array's name, type and shape, and then their contents, each padded."""
    header = marshal.dumps(
        [(name, _type_name(array.dtype), array.shape, array.size) for name, array in arrays.items()]
    )
    chunks: list[bytes | memoryview] = []
    _append_padded(chunks, len(header).to_bytes(4) + header)
    for array in arrays.values():
        if array.nbytes:
            _append_padded(chunks, array.ravel().view(np.uint8).data)
    return chunks


def _append_padded(chunks: list[bytes | memoryview], chunk: bytes | memoryview) -> None:
    chunks += [chunk, bytes(_aligned(len(chunk)) - len(chunk))]


@cache
def _type_name(dtype: np.dtype) -> str:
    return dtype.str


def _aligned(size: int) -> int:
    return -(-size // ALIGNMENT) * ALIGNMENT
