import unicodedata

import pytest

from analogfe.data import open_dataset
from analogfe.errors import AnalogFEWarning, DataError

pytestmark = pytest.mark.filterwarnings("error::analogfe.errors.AnalogFEWarning")

HEADER = "path,label,fold,group\n"
ROWS = ["a/one.wav,NA,1,007\n", "a/two.wav,NA,2,7\n", "b é/one.wav,bée,1,x\n", "b é/two.wav,bée,2,y\n"]
CLEAN = HEADER + "".join(ROWS)


@pytest.fixture
def table(tmp_path, save):
    for row in ROWS:
        save(tmp_path / row.split(",")[0])

    def table(text, name="clips.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return table


SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "header case": CLEAN.replace(HEADER, "Path,LABEL,Fold,Group\n"),
    "other names": CLEAN.replace(HEADER, "File name,Class,Split,Groups\n"),
    "path case": CLEAN.replace("a/one.wav", "A/One.WAV"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n,,,\n\n"),
    "title": 'Clips, "March";;\n\n' + CLEAN.replace(",", ";"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "backslashes": CLEAN.replace("a/", "./a/").replace("/", "\\"),
    "spaces": CLEAN.replace(",", " ,\u00a0 "),
    "quotes": "".join('"' + line.replace(",", '", "') + '"\n' for line in CLEAN.splitlines()),
    "decimal folds": CLEAN.replace(",", ";").replace(";1;", ";1,0;").replace(";2;", ";2E+00;"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "margin and notes": "".join(f',{line},"two\nlines"\n' for line in CLEAN.splitlines()).replace("two\nlines", "n", 1),
    "other order": HEADER + "".join(ROWS[::-1]),
    "two tables joined": HEADER + "".join(ROWS[:2]) + HEADER + "".join(ROWS[2:]),
}


@pytest.mark.parametrize("form", SAVED)
def test_tables_as_spreadsheets_save_them(table, form):
    data = open_dataset(table(SAVED[form])).check()
    rows = zip(data.names, data.labels, data.folds, data.groups, strict=True)
    assert [",".join(row) + "\n" for row in rows] == ROWS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header.*empty"),
        ("".join(ROWS), "no header.*a/one.wav"),
        (HEADER, "lists no clips"),
        (CLEAN + "A\\one.wav,NA,1,007\n", "listed twice, on lines 2 and 6"),
        (CLEAN + "a/../a/two.wav,NA,2,7\n", "listed twice, on lines 3 and 6"),
        ("Title\n" + CLEAN + "\na/three.wav,NA,1,z\n", r"no such file: 'a/three.wav' \(line 8\)"),
        (CLEAN + ",NA,1,z\n", "line 6: the path is missing"),
        (CLEAN.replace("bée,2", ",2"), "line 5: the label is missing"),
        (CLEAN.replace("bée,2", "bée,#N/A"), "line 5: the fold is missing"),
        (CLEAN.replace("bée,2", "bée,NaN"), "line 5: the fold is missing"),
        (CLEAN.replace("bée,2", "#DIV/0!,2"), "line 5: the label is missing"),
        (CLEAN.replace(",y", ""), "line 5: the group is missing"),
        (CLEAN.replace("bée,2", "bée, loud,2"), "line 5.*more cells"),
        (CLEAN.replace("bée,2", "Bée,2"), "'Bée' and 'bée' differ only in letter case"),
        (CLEAN.replace(",x", ',"x'), "line 4: a quotation mark"),
        (CLEAN.replace(",x", ',"').replace(",y", ',"'), "line 4: a quotation mark"),
        (CLEAN.replace("group", "Label"), "two columns are named 'label'"),
    ],
)
def test_no_row_is_dropped_or_guessed(table, text, cause):
    with pytest.raises(DataError, match=cause):
        open_dataset(table(text).parent)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings_are_refused_with_the_fix(table, encoding):
    with pytest.raises(DataError, match="CSV UTF-8"):
        open_dataset(table(CLEAN, encoding=encoding))


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        (CLEAN.replace("group", "grop"), "'grop' is ignored.*name it 'group'"),
        (CLEAN.replace("group", "Speaker name"), "name it 'group'"),
        (CLEAN.replace("fold", "flod"), "name it 'fold'"),
    ],
)
def test_leaks_are_pointed_out(table, text, remark):
    with pytest.warns(AnalogFEWarning, match=remark):
        assert len(open_dataset(table(text))) == 4


def test_a_table_without_folds_or_groups_equals_the_folders(table, tmp_path):
    by_folder = open_dataset(tmp_path)
    rows = [f"{tmp_path / name},{label},\n" for name, label in zip(by_folder.names, by_folder.labels, strict=True)]
    assert open_dataset(table("path,label,fold\n" + "".join(rows))).fingerprint == by_folder.fingerprint


def test_the_table_in_a_folder_is_found(table, tmp_path):
    table("x,y\n1,2\n", "results.csv")
    table(CLEAN, "My labels.TSV")
    with pytest.warns(AnalogFEWarning, match=r"results\.csv is ignored"):
        assert open_dataset(tmp_path).classes == ("NA", "bée")
    table(CLEAN, "results.csv")
    with pytest.raises(DataError, match="several clip tables"):
        open_dataset(tmp_path)
    table(HEADER + ROWS[0], "Clips.csv")
    with pytest.warns(AnalogFEWarning, match=r"left out 3 files in no table: a/two\.wav"):
        assert len(open_dataset(tmp_path)) == 1
