"""Short hashes that stand for text and files in origins.json, which holds none of either."""

import zlib

from memkeeper.memory.passages import wording

_SAMPLED_LINES = 32
_REWRITTEN = 0.25  # of the sampled lines are gone


def of_text(text: str) -> str:
    """64 bits from two checksums, as hashlib is slow to import for a hook and nobody picks these texts to collide."""
    data = text.encode(errors="surrogatepass")
    return f"{zlib.crc32(data):08x}{zlib.crc32(data[::-1]):08x}"


def of_passage(text: str) -> str:
    return of_text(wording(text))


def of_content(data: bytes) -> list[str]:
    """A hash of all its lines, then those of a sample of them."""
    lines = _line_hashes(data)
    return [of_text(" ".join(lines)), *lines[:_SAMPLED_LINES]]


def is_same(fingerprint: list[str], data: bytes) -> bool:
    return len(fingerprint) > 1 and fingerprint[0] == of_content(data)[0]


def is_rewritten(fingerprint: list[str], data: bytes) -> bool:
    """Adding to a file does not rewrite it."""
    sample = set(fingerprint[1:])
    lost = sample.difference(_line_hashes(data))
    return bool(lost) and len(lost) >= _REWRITTEN * len(sample)


def _line_hashes(data: bytes) -> list[str]:
    """Sorted by hash, so that the first few are a fair sample."""
    lines = filter(None, map(bytes.strip, data.split(b"\n")))
    return sorted({f"{zlib.crc32(line):08x}" for line in lines})
