"""The one way between bytes and text. Text never holds a byte order mark, and keeps its line ends."""

import codecs

from memkeeper.core.errors import MemkeeperError


class NotUtf8(MemkeeperError):
    def __init__(self, name: str, evidence: str) -> None:
        self.cause = f"not UTF-8 ({evidence})"
        super().__init__(f"{name} is {self.cause}.", "Save it as UTF-8. It may be in UTF-16 or a Windows code page.")


def read(path: str) -> str:
    with open(path, "rb", buffering=0) as file:
        return decode(file.read(), path)


def decode(data: bytes, name: str) -> str:
    """The text of a file that we act on or rewrite. The name is for the error."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise NotUtf8(name, f"line {line} has the byte 0x{error.object[error.start]:02x}") from None
    if "\0" in text:
        raise NotUtf8(name, "it holds NUL bytes")
    return text


def lossy(data: bytes) -> str:
    """Text that is only searched or shown, and never written back. A bad byte becomes U+FFFD."""
    return data.decode("utf-8-sig", "replace")


def encode(text: str, like: bytes = b"") -> bytes:
    """The bytes to write. Pass the file's old bytes as `like`, so that it keeps its byte order mark."""
    encoding = "utf-8-sig" if like.startswith(codecs.BOM_UTF8) else "utf-8"
    return text.encode(encoding, "replace")  # JSON and file names can bring lone surrogates
