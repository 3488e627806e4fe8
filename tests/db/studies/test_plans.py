from pathlib import Path

import pytest

from db.studies.reading import read_plan

pytestmark = pytest.mark.only_on("sqlite")
NUMBER = '[[blocks]]\ngame = "number"\n'
ASKING = NUMBER + '[[questionnaires]]\nname = "q"\nfile = "q.csv"\n'


@pytest.mark.parametrize(
    ("keys", "tables", "words"),
    [
        ("", "", "blocks is missing"),
        ("", NUMBER + "rounds = 0", "blocks[1].rounds must be greater than or equal to 1"),
        ("", NUMBER + "rounds = true", "blocks[1].rounds must be a number"),
        ("", NUMBER + "rounds = 2.5", "blocks[1].rounds must be a whole number"),
        ("", NUMBER + "minutes = nan", "blocks[1].minutes"),
        ("", NUMBER + "ronuds = 2", "blocks[1].ronuds is not a key. The nearest is rounds"),
        ("", NUMBER + 'debrief = "x"', "blocks[1].debrief does not belong here"),
        ("", NUMBER + "rounds = 1\nRounds = 2", "blocks[1].rounds is given twice"),
        ("", NUMBER + NUMBER, "blocks[2].name must differ"),
        ("", '[[blocks]]\ngame = "numbr"', "blocks[1].game: There is no game or file 'numbr'. Did you mean number?"),
        ("title = “A”", NUMBER, "line 3: Invalid value, in 'title = “A”'. Use straight quotation marks"),
        ('title = "\\u001b[2J"', NUMBER, "title holds a control character"),
        ("waive_consent = true", NUMBER, "waive_consent cannot be true"),
        ("x = " + "[" * 5000, NUMBER, "nested too deeply"),
        ("", NUMBER + '[completion]\nlink = "javascript:x"', "completion.link must begin with https://"),
        ("", NUMBER + '[completion]\nlink = "https://x/{cod}"', "completion.link can have these in braces"),
        (
            "",
            NUMBER + '[[conditions]]\nname = "a"\nalongside = ["nobody"]',
            "conditions[1].alongside: There is no agent",
        ),
        ("", NUMBER + '[[conditions]]\nname = "a"\nadvice = "twin:x"', "conditions[1].advice: A twin is"),
        ("", NUMBER + '[[conditions]]\nname = "a"\nblocks = ["b"]', "conditions[1].blocks names 'b'"),
        ("", '[[blocks]]\ngame = "regency"\n[[conditions]]\nname = "a"\nadvice = "halver"', "cannot play regency"),
        ("", ASKING, "questionnaires[1].file: Cannot read"),
        ("", ASKING + '[[questionnaires.questions]]\ntext = "x"\nleast = 1', "questions[1].least goes only with"),
    ],
)
def test_a_mistake_is_named_by_its_key_and_launches_nothing(parlour, study_file, sql, keys, tables, words):
    err = parlour("study pilot", study_file(tables, keys), fails=True).err
    assert words in err and len(err.splitlines()) == 1 and sql("SELECT * FROM versions") == []


def test_a_study_without_consent_must_say_so(parlour, tmp_path, exported):
    (file := tmp_path / "s.toml").write_text('name = "s"\n' + NUMBER)
    assert "consent is missing" in parlour("study pilot", file, fails=True).err
    file.write_text('name = "s"\nWaive-Consent = true\n' + NUMBER)
    parlour("study pilot --bots 1", file)
    assert len(exported("participants.csv")) == 1


@pytest.mark.parametrize(
    "text",
    [
        'text,trait,valence\n"Café, please.",calm,1\nNo.,calm,-1\n',
        "My scale\r\n\r\nValence;Text;TRAIT\r\n+1;Café, please.;Calm\r\n;;\r\n-1,0;No.;calm \r\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_questionnaire_as_people_save_it(study_file, tmp_path, text, encoding):
    (tmp_path / "q.csv").write_bytes(text.encode(encoding))
    questions = read_plan(study_file(ASKING))[0].questionnaires[0].questions
    assert [(q.text, q.trait, q.valence) for q in questions] == [("Café, please.", "calm", 1), ("No.", "calm", -1)]


@pytest.mark.parametrize(
    ("row", "words"),
    [("x,calm,2", "not '2'"), ("x,calm,", "not ''"), ("x,,1", "trait is missing"), (",a,1", "is empty")],
)
def test_a_bad_question_is_named_by_its_line(parlour, study_file, tmp_path, row, words):
    (tmp_path / "q.csv").write_text(f"text,trait,valence\n{row}\n")
    err = parlour("study pilot", study_file(ASKING), fails=True).err
    assert "q.csv, line 2" in err and words in err


def test_the_examples_run_and_nothing_is_overwritten(parlour):
    parlour("study new 'My first.toml'")
    assert "exists already" in parlour("study new 'My first.toml'", fails=True).err
    for file in "My first.toml", Path(__file__).parents[3] / "examples" / "grouping-study.toml":
        assert "2 simulated participants finished" in parlour("study pilot --bots 2", file).out
