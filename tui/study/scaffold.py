"""Writing the example study."""

import re
from pathlib import Path

from common.errors import ParlourError

_EXAMPLE = Path(__file__).with_name("example")


def write_example(path: Path) -> Path:
    """Returns the path of its questionnaire."""
    if path.suffix.casefold() != ".toml":
        raise ParlourError(f"A study file's name must end in .toml, and {path.name} does not.")
    name = re.sub(r"[\W_]+", "-", path.stem).strip("-")[:60] or "study"
    questions = path.with_name(f"{name}-questions.csv")
    if taken := next((each for each in (path, questions) if each.exists()), None):
        raise ParlourError(f"{taken} exists already. Give another name: nothing is overwritten.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        for target, source in (path, "study.toml"), (questions, "questions.csv"):
            target.write_text((_EXAMPLE / source).read_text("utf-8").replace("NAME", name), "utf-8")
    except OSError as error:
        raise ParlourError(f"Cannot write {path}: {error.strerror}.") from error
    return questions
