import re

import numpy as np
import pytest

from analysis.report.questionnaires import difference


def test_the_difference_between_groups_against_a_sum_worked_by_hand():
    """Rank sums 15 and 40 give H = 12 / 110 × (225 + 1600) / 5 − 33. A group of two is too small to count."""
    found = difference([np.arange(5.0), np.arange(5.0) + 10, np.array([4.5, 20])])
    assert found == pytest.approx((10, 2, 75 / 11, 75 / 99, 0.009023), rel=1e-3)
    assert difference([np.ones(5), np.ones(5)]) is difference([np.arange(9.0)]) is None


def test_the_report_finds_a_planted_link_and_no_other(parlour, study_file, sql, tmp_path, page):
    (tmp_path / "q.csv").write_text("text,trait,valence\nA,haste,1\nB,$\\noise<b>$,1\n")
    tables = '[[blocks]]\ngame = "number"\nrounds = 2\n[[questionnaires]]\nname = "q"\nfile = "q.csv"'
    parlour("study pilot --bots 32 --seed 1", study_file(tables))
    guessers = "SELECT id FROM players WHERE planted_style = 'guesser'"
    sql(f"UPDATE answers SET keyed = 1 + 4 * (player_id IN ({guessers})) WHERE trait = 'haste'")
    sql("UPDATE answers SET keyed = 1 + (player_id - 1) / 4 % 2 WHERE trait != 'haste'")
    parlour("analyze number --study s.pilot --report r.html")
    page.goto((tmp_path / "cwd/r.html").as_uri())
    text = page.inner_text("body")
    assert "The groups differ in haste (p < 0.05" in text and "$\\noise<b>$" in text
    assert re.search(r"haste\t\d Guessers\t8\t5\t0", text)
