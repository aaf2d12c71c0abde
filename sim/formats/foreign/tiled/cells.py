"""The tile numbers (gids) of a layer, in each of Tiled's encodings."""

import base64
import io
import re
import zlib

import numpy as np
import zstandard
from numpy.typing import NDArray

Gids = NDArray[np.uint32]

FLIP_ACROSS = 1 << 31
FLIP_DOWN = 1 << 30
FLIP_DIAGONAL = TURN_60 = 1 << 29  # the first on squares, the second on hexes
TURN_120 = 1 << 28
WITHOUT_FLIPS = (1 << 28) - 1

_LARGEST_GID = 2**32 - 1
_CSV = re.compile(r"(?:\s*+[0-9]{1,10}+\s*+(?:,|\Z))*+", re.ASCII)
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS


def decode(data: object, encoding: str, compression: str, count: int) -> Gids:
    """Exactly `count` gids, or a ValueError that says why not."""
    if isinstance(data, list):
        return _from_list(data, count)
    if not isinstance(data, str):
        raise ValueError("it has no tile data")
    return _from_base64(data, compression, count) if encoding == "base64" else _from_csv(data, count)


def encode(gids: Gids) -> str:
    """As base64 of zlib."""
    return base64.b64encode(zlib.compress(gids.astype("<u4").tobytes())).decode()


def _require_count(found: int, count: int) -> None:
    if found != count:
        raise ValueError(f"it has {found:,} tiles, but its width and height call for {count:,}")


def _from_list(data: list[object], count: int) -> Gids:
    _require_count(len(data), count)
    for gid in data:
        if type(gid) is not int or not 0 <= gid <= _LARGEST_GID:
            raise ValueError(f"{repr(gid)[:20]} is not a tile number")
    return np.array(data, np.uint32)


def _from_csv(data: str, count: int) -> Gids:
    text = data.strip().removesuffix(",")
    _require_count(text.count(",") + 1 if text else 0, count)
    valid = _CSV.match(text)
    if valid and (valid.end() < len(text) or text.endswith(",")):
        raise ValueError(f"{text[valid.end() :][:20].split(',')[0].strip()!r} is not a tile number")
    gids = np.fromstring(text, np.int64, sep=",")
    if gids.max(initial=0) > _LARGEST_GID:
        raise ValueError(f"{gids.max()} is not a tile number")
    return gids.astype(np.uint32)


def _from_base64(data: str, compression: str, count: int) -> Gids:
    try:
        content = base64.b64decode("".join(data.split()), validate=True)
    except ValueError:
        raise ValueError("its data is not valid base64") from None
    size = 4 * count
    try:
        content = _decompress(content, compression, size + 1)
    except (zlib.error, zstandard.ZstdError) as error:
        raise ValueError(f"its {compression} data is damaged ({error})") from None
    if len(content) > size:
        raise ValueError(f"it has more than the {count:,} tiles that its width and height call for")
    _require_count(len(content) // 4, count)
    return np.frombuffer(content, "<u4").astype(np.uint32, copy=False)


def _decompress(content: bytes, compression: str, most: int) -> bytes:
    """Stops after `most` bytes, however far the data would swell."""
    if not compression:
        return content
    if compression == "zstd":
        return (
            zstandard.ZstdDecompressor()
            .stream_reader(io.BytesIO(content), read_across_frames=True)
            .read(most)
        )
    stream = zlib.decompressobj(_ZLIB_OR_GZIP)
    result = stream.decompress(content, most)
    if len(result) < most and not stream.eof:
        raise zlib.error("it is cut short")
    return result
