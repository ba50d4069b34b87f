"""Named arrays as one run of bytes, which can be read back without copying.

`numpy.savez` would do, but it opens a zip member for each array, and the index has dozens for every file.
"""

import marshal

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
    header = marshal.dumps([(name, a.dtype.str, a.shape, a.size) for name, a in arrays.items()])
    bodies = [np.ascontiguousarray(array).reshape(-1).view(np.uint8).data for array in arrays.values()]
    chunks: list[bytes | memoryview] = []
    for chunk in (memoryview(len(header).to_bytes(4) + header), *bodies):
        chunks += [chunk, bytes(_aligned(len(chunk)) - len(chunk))]
    return chunks


def _aligned(size: int) -> int:
    return -(-size // ALIGNMENT) * ALIGNMENT
