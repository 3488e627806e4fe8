"""Eq. 9 to 11 and Table 5: which features explain a person's distance from the origin of the commonality plane."""

from typing import NamedTuple

import numpy as np
from statsmodels.regression.linear_model import OLS

from analysis.arrays import Floats
from analysis.groups.paper.features import columns

SIGNIFICANT = 0.05


class Term(NamedTuple):
    name: str
    estimate: float
    error: float
    t: float
    p: float


def regress(table: Floats, names: list[str]) -> list[Term]:
    """The intercept and then each feature that adds something to those before it. Empty if there is no answer."""
    distance = np.hypot(table[:, 0], table[:, 1])
    if len(table) <= len(names) + 1 or np.ptp(distance) < 1e-9:
        return []
    design, kept = np.ones((len(table), 1)), ["intercept"]
    for name, column in zip(names, columns(names), strict=True):
        wider = np.column_stack([design, table[:, column]])
        if np.linalg.matrix_rank(wider, rtol=1e-10) == wider.shape[1]:
            design, kept = wider, [*kept, name]
    fit = OLS(distance, design).fit()
    if fit.ssr < 1e-18 * (distance**2).sum():
        return []
    values = np.column_stack([fit.params, fit.bse, fit.tvalues, fit.pvalues]).tolist()
    return [Term(name, *row) for name, row in zip(kept, values, strict=True)]


def ranked(terms: list[Term]) -> list[Term]:
    """The features, most significant first. In a large cohort p-values round to 0, so t decides."""
    return sorted(terms[1:], key=lambda term: -abs(term.t))


def orthogonal(terms: list[Term]) -> list[str]:
    """The paper's word for the significant features."""
    return [term.name for term in ranked(terms) if term.p < SIGNIFICANT]
