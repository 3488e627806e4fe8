import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from analysis.agreement import agreement
from analysis.estimates import average, correlations, count_interval, holm, mean_of, shuffled_p
from analysis.experiments.lexicon import read_lexicon
from common.errors import ParlourError

near = pytest.approx


def test_a_mean_has_students_interval():
    """The standard deviation is 2, and tables give t = 4.303 for 2 degrees of freedom."""
    estimate = mean_of([1, 3, 5])
    assert (estimate.mean, estimate.margin) == (3, near(4.303 * 2 / 3**0.5, rel=1e-3))
    assert mean_of([7]).margin is None and (mean_of([7]) - estimate).margin is None
    assert mean_of([2, 2]).margin == 0 and mean_of([2, 2]).p is None


def test_a_difference_is_welchs():
    one, other = [3.1, 4.7, 9.0, 2.2], [1.0, 1.9, 0.4]
    expected, found = stats.ttest_ind(one, other, equal_var=False), mean_of(one) - mean_of(other)
    assert found.p == near(expected.pvalue)
    assert (found.mean - found.margin, found.mean + found.margin) == near(tuple(expected.confidence_interval()))


def test_an_average_over_games():
    """Variances of 1/3 and 4/3, each weighed by 1/4, sum to 5/12, with 25 / (1/2 + 16/2) degrees of freedom."""
    found = average([mean_of([1, 2, 3]), mean_of([10, 12, 14])])
    assert (found.mean, found.variance, found.freedom) == near((7, 5 / 12, 25 / 8.5))


def test_intervals_cover_the_truth_as_often_as_they_claim():
    draws = np.random.default_rng(1).normal(0, [[1], [2], [3], [1], [5]], (2000, 5, 3)).tolist()
    covered = [abs(each.mean) < each.margin for each in (average(list(map(mean_of, games))) for games in draws)]
    assert 0.93 < np.mean(covered) < 0.975


@pytest.mark.parametrize(("count", "trials"), [(0, 5), (11, 15), (4, 4)])
def test_a_counts_interval(count, trials):
    expected = stats.binomtest(count, trials).proportion_ci(method="exact")
    assert count_interval(count, trials) == near((expected.low * trials, expected.high * trials), abs=1e-6)


def test_holms_correction_passes_over_tests_that_were_not_made():
    assert holm([0.04, None, 0.01, 0.03]) == [near(0.06), None, near(0.03), near(0.06)]


def test_a_correlation_within_games_is_a_regression_with_a_term_for_each():
    random, games = np.random.default_rng(2), np.repeat([0, 1, 2], 6)
    x = random.normal(3 * games)
    y = random.normal(x - 9 * games)
    fit = sm.OLS(y, np.column_stack([x, np.eye(3)[games]])).fit()
    assert correlations(x, y, games) == near(fit.tvalues[0] / np.hypot(fit.tvalues[0], 14**0.5))
    assert correlations(x, y, 0 * games) == near(stats.pearsonr(x, y).statistic)
    assert np.isnan(correlations(games * 0.1, y, games))


def test_a_word_of_one_game_is_tested_on_that_game_alone():
    """Of the 24 orders of four agents, this one and its reverse fit perfectly. The second game adds nothing."""
    words, scores = np.array([[1.0, 2, 3, 4, 0, 0, 0, 0]]), np.array([10.0, 20, 30, 40, 1, 1.1, 1, 1.1])
    assert shuffled_p(words, scores, np.repeat([0, 1], 4)).tolist() == near([2 / 24], abs=0.006)


def test_agreement_between_two_groupings():
    """Of 15 pairs, 6 are together in one, 3 in the other and 2 in both: (2 − 1.2) / (4.5 − 1.2)."""
    found = agreement(np.array([0, 0, 0, 1, 1, 1]), np.array([0, 0, 1, 1, 2, 2]), 0)
    assert found.adjusted_rand == near(0.8 / 3.3) and found.table.tolist() == [[2, 1, 0], [0, 1, 2]]
    same = np.repeat([0, 1], 3)
    assert agreement(same, same, 0).p == near(2 / 20, abs=0.02)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("own.dic", "%\n1\tanger\n02\tsocial\n%\nkill*\t1\nfriend*\t2\nkiller\t1 2\nkind of\t2\nlike\t(02 1)1/2\n"),
        ("own.csv", "My words\nCategory;Word\nAnger;kill*\nsocial;FRIEND*\n;\nanger;killer\nsocial;killer\n"),
    ],
)
def test_a_users_dictionary(tmp_path, name, text):
    (file := tmp_path / name).write_text(text, "utf-16")
    shares = read_lexicon(str(file)).shares({"Kill the killer": 2, "Be friendly": 1})
    assert shares == {"anger": 4 / 8, "social": 3 / 8}


def test_the_default_lexicon_and_a_bad_one(tmp_path):
    assert read_lexicon(None).shares({"the sword": 1})["weapon"] == 0.5
    (file := tmp_path / "bad.dic").write_text("%\n1 anger\n%\nkill 7\n")
    with pytest.raises(ParlourError, match="line 4: there is no category '7'"):
        read_lexicon(str(file))
