"""Short content hashes, by which a run names the models and files that it was made with."""

import hashlib
from typing import Any


def fingerprint(*parts: bytes | str) -> str:
    digest = hashlib.sha256()
    for part in parts:
        data = part.encode() if isinstance(part, str) else part
        digest.update(b"%d:" % len(data))
        digest.update(data)
    return digest.hexdigest()[:16]


def digest(file: Any) -> str:
    """Of all the bytes of an open file: the start of what `sha256sum` prints."""
    return hashlib.file_digest(file, "sha256").hexdigest()[:16]
