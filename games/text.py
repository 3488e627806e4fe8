"""Turning a user's file into text."""

from charset_normalizer import from_bytes

from common.errors import ParlourError


def decoded(data: bytes, file: str, encoding: str | None = None) -> str:
    """From UTF-8, UTF-16 or Windows-1252, or else from the encoding named."""
    text = from_bytes(
        data, cp_isolation=[encoding] if encoding else ["utf_8", "utf_16", "cp1252"], threshold=1.0
    ).best()
    if text is None:
        raise ParlourError(f"{file} cannot be read as {encoding or 'text'}. Save it as UTF-8.")
    return str(text)
