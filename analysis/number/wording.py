"""Plain words for how a group plays."""

import numpy as np

from analysis.arrays import Floats, shares
from analysis.decisions import Description
from analysis.number.styles import CUT, GUESS, POSITIONS, TELLING, Style


def describe(style: Style, mean_questions: float | None) -> Description:
    overall = style.telling()
    guessing = overall[GUESS].sum()
    title, cutting = _cutting(style, shares(overall[CUT]))
    if guessing > 0.9:
        title, sentence = "Guessers", "They nearly always guess the number outright"
    elif guessing > 0.25:
        title, sentence = "Guessers", f"They guess outright on {guessing:.0%} of moves, and otherwise {cutting}"
    else:
        sentence = f"They {cutting}" + (f", and guess outright on {guessing:.0%} of moves" if guessing > 0.1 else "")
    if mean_questions is None:
        return Description(title, f"{sentence}. None of their rounds was finished.")
    return Description(title, f"{sentence}. A round takes them about {mean_questions:.0f} questions.")


def _cutting(style: Style, cuts: Floats) -> tuple[str, str]:
    low, middle, high = _quantiles(cuts, 0.25, 0.5, 0.75)
    if low < 0.3 and high > 0.7 and cuts[np.abs(POSITIONS - 0.5) < 0.2].sum() < 0.2:
        return "Gamblers", "cut close to one end of the range or the other"
    later = np.tensordot(style.moves[1:TELLING], style.pmf[1:TELLING, CUT], 1)
    if later.sum() >= 20:
        first, last = (_quantiles(shares(each), 0.25, 0.5, 0.75) for each in (style.pmf[0, CUT], later))
        if abs(first[1] - last[1]) > 0.12 and (first[2] < last[0] or last[2] < first[0]):
            return "Switchers", f"cut about {first[1]:.0%} of the way up the range at first, and {last[1]:.0%} later"
    if high - low > 0.32:
        return "Wanderers", "cut almost anywhere in the range"
    if abs(middle - 0.5) <= 0.07:
        if high - low > 0.14:
            return "Rough halvers", "cut roughly in the middle of the range"
        return "Halvers", "cut close to the middle of the range"
    return f"{'Low' if middle < 0.5 else 'High'} cutters", f"cut about {middle:.0%} of the way up the range"


def _quantiles(pmf: Floats, *levels: float) -> Floats:
    return np.asarray(POSITIONS[np.minimum(np.searchsorted(pmf.cumsum(), levels), len(pmf) - 1)])
