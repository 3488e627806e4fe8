import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from games.files import decoded

ROWS = "participant,round\n{},1\nAda,2\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@given(name=st.text(st.characters(exclude_categories=["C"])))
@example(name="擦蹲疥贩")
@example(name="−1")
def test_unicode_comes_back_as_it_was_saved(encoding, name):
    assert decoded(ROWS.format(name).encode(encoding), "file") == ROWS.format(name)


@given(name=st.text("abcéèüñøßÉ€’", min_size=1).map("Zoë {}".format))
def test_so_does_windows_1252(name):
    assert decoded(ROWS.format(name).encode("cp1252"), "file") == ROWS.format(name)
