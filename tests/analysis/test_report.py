import csv
from xml.etree import ElementTree

import pytest

HOSTILE = "=<img src=x onerror=alert(1)>$李$"


def test_the_report_in_a_browser(parlour, sql, tmp_path, page):
    parlour("simulate number --players 54 --seed 1 --study", HOSTILE)
    sql("UPDATE players SET name = ? WHERE name = 'sim-001'", f"{HOSTILE} 1")
    parlour("analyze number --seed 7 --report r.html --study", HOSTILE)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "cwd/r.html").as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [page.url]

    text = page.inner_text("body")
    for counterpart in [*(f"Figure {n})" for n in range(2, 15)), "Table 4", "Table 5", "Table 6"]:
        assert counterpart in text
    for words in HOSTILE, "Simulated data", "No round was left out", "--seed 7", "bootstrap resamples":
        assert words in text
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 14

    def save(name):
        with page.expect_download() as download:
            page.click(f"a[download='{name}']")
        return download.value.path().read_text(encoding="utf-8")

    assert "simulated data" in "".join(ElementTree.fromstring(save("decision-map.svg")).itertext())
    members = list(csv.DictReader(save("members.csv").splitlines()))
    assert len(members) == 54 and members[0]["participant"] == f"'{HOSTILE} 1"


@pytest.mark.parametrize(("path", "words"), [("data.csv", "must end in .html"), ("no/such.html", "cannot be written")])
def test_a_bad_path_is_refused_before_anything_is_saved(parlour, sql, path, words):
    parlour("simulate number --players 8")
    assert words in parlour(f"analyze number --study simulated --report {path}", fails=True).err
    assert sql("SELECT count(*) FROM analyses") == [(0,)]
