"""Reading place, score and ending from what a story prints."""

import re
from typing import Literal

from games.base import State
from games.zmachine.windows import STATUS_MARK

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
    " eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORTH = {word: n for n, word in enumerate(_ONES.split())} | {word: 20 + 10 * n for n, word in enumerate(_TENS.split())}
_SPELT = f"(?:{'|'.join(_WORTH)}|hundred)\\b"
_NUMBER = rf"(?<![\w-])(-?\d+|{_SPELT}(?:(?:-| and | ){_SPELT})*)"
_OUT_OF = re.compile(rf"{_NUMBER}(?: points?)?,? \(?(?:out of|of a possible|total of)\D{{0,20}}?{_NUMBER}", re.I)
_SCORED = re.compile(rf"\b(?:score is|scored|score of|score would be):? {_NUMBER}", re.I)
_STATUS_SCORE = re.compile(r"(?:score|points) ?: *(-?\d+)(?:/\d+)?|(?<= )(-?\d+)/(\d+) *$", re.I | re.M)
_STATUS_MOVES = re.compile(r"(?:moves|turns) ?: *(\d+)", re.I)
_BANNER = r"\*\*[^*\n]*\b(?:{})\b[^*\n]*\*\*"
_WON = re.compile(_BANNER.format("won|win|victory|victorious"), re.I)
_LOST = re.compile(_BANNER.format("died|die|dead|lost|lose|killed|failed"), re.I)
_TAIL = 500


def tidy(text: str) -> str:
    """Clean paragraphs, without the prompt."""
    lines = "\n".join(line.rstrip() for line in text.replace(STATUS_MARK, "").rstrip().rstrip(">").split("\n"))
    return re.sub(r"\n{3,}", "\n\n", lines).strip("\n")


def stated_score(text: str) -> int | None:
    """The score in the reply to a `score` command. What one would get by giving up now is not that."""
    text = re.sub(r"\bIf you[^.]*", "", " ".join(text.split()))
    match = _OUT_OF.search(text) or _SCORED.search(text)
    return _value(match[1]) if match else None


def status_score(status: str) -> int | None:
    match = _STATUS_SCORE.search(status)
    return int(match[1] or match[2]) if match else None


def status_fields(status: str) -> State:
    """The place, the count of moves and the time, of those that a status line shows."""
    fields: State = {}
    if moves := _STATUS_MOVES.search(status):
        fields["moves"] = int(moves[1])
    elif (fraction := _STATUS_SCORE.search(status)) and fraction[3]:
        fields["moves"] = int(fraction[3])
    if clock := re.search(r"(?:time: *)?(\d+:\d\d(?::\d\d)?(?: ?[ap]\.?m\.?)?)", status, re.I):
        fields["time"], status = clock[1], status.replace(clock[0], "  ")
    parts = re.split(r" {2,}", _STATUS_MOVES.sub("  ", _STATUS_SCORE.sub("  ", status.partition("\n")[0])))
    fields["place"] = next((part.strip(" <>") for part in parts if re.search(r"[^\W\d]", part)), None)
    return fields


def offers_restart(text: str) -> bool:
    """Whether it ends as stories do, by asking what to do now."""
    tail = text[-_TAIL:].lower()
    return "restart" in tail and "quit" in tail


def verdict(text: str) -> Literal["won", "lost"] | None:
    """What the last text of a story says of how it went."""
    if _LOST.search(text):
        return "lost"
    scores = _OUT_OF.findall(" ".join(text[-2 * _TAIL :].split()))
    full_marks = any(_value(score) >= _value(most) > 0 for score, most in scores[-1:])
    return "won" if full_marks or _WON.search(text) else None


def _value(number: str) -> int:
    if number[-1].isdigit():
        return int(number[:10])
    total = 0
    for word in re.findall(r"\w+", number.lower()):
        total = total * 100 if word == "hundred" else total + _WORTH.get(word, 0)
    return total
