"""Names and counts as users read them."""

from common.errors import ParlourError, quoted, showable

LONGEST_NAME = 200


def checked_name(typed: str, what: str = "name") -> str:
    """Any printable text, less the space around it. What is stored is therefore safe to show anywhere."""
    name = typed.strip()
    if not name:
        raise ParlourError(f"The {what} is empty.")
    if len(name) > LONGEST_NAME:
        raise ParlourError(f"The {what} {quoted(name)} is longer than {LONGEST_NAME} characters.")
    if showable(name) != name:
        raise ParlourError(f"The {what} {quoted(name)} holds a control character, which cannot be shown.")
    return name


def counted(count: int, noun: str) -> str:
    """As in "1 round", "2 rounds" and "2 simulated people"."""
    plural = noun.replace("person", "people") if noun.endswith("person") else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"
