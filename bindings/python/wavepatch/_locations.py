"""Paths and URLs, and the secrets that a URL may hold."""

import os
import re

from ._errors import InvalidArgumentError

# By bare URL. A pickle has only that, and finds the rest here if the process has opened it.
_opened_urls: dict[str, str] = {}


def as_text(path: str | os.PathLike[str]) -> str:
    text = os.fsdecode(path)
    if "\0" in text:
        raise InvalidArgumentError("the path has a null character")
    if is_url(text.strip()):
        return text.strip()
    if re.match(r"\s*https?:", text, re.IGNORECASE):
        # Not shown, since it may hold a password.
        raise InvalidArgumentError("a URL starts with http:// or https://, and is no pathlib.Path")
    return text


def is_url(path: str) -> bool:
    return re.match(r"[A-Za-z][A-Za-z0-9+.-]+://", path) is not None


def without_secrets(location: str) -> str:
    """A path as it is; a URL without its password, and without its query, which may be signed."""
    # urlsplit() would put the password in some of its errors.
    parts = re.match(r"([^:]*://)(?:[^/?#]*@)?([^?#]*)", location)
    return parts[1] + parts[2] if parts and is_url(location) else location


def folder_of(location: str) -> str:
    return without_secrets(location).removesuffix("/manifest.json").rstrip("/")


def remember_secrets(location: str) -> None:
    if without_secrets(location) != location:
        _opened_urls[folder_of(location)] = location


def with_remembered_secrets(location: str) -> str:
    return _opened_urls.get(folder_of(location), location)
