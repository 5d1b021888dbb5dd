import pytest

from l1proofs.data import tables
from l1proofs.data.tables import read_table

PLAIN = "a,b,c\n1.5,-2,1250.25\n0.25,4,6\n7,8,9\n"
VALUES = [[1.5, -2, 1250.25], [0.25, 4, 6], [7, 8, 9]]
GERMAN = PLAIN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


def labelled(header, *labels):
    return "\n".join(label + line for label, line in zip([header, *labels], PLAIN.split(), strict=True))


SAME_TABLE = {
    "plain": (PLAIN, None),
    "tabs": (PLAIN.replace(",", "\t"), None),
    "bars": (PLAIN.replace(",", " | "), None),
    "spaces": (PLAIN.replace(",", "   "), None),
    "windows": ("\ufeff" + PLAIN.replace("\n", "\r\n"), None),
    "blank rows": ("\n" + PLAIN.replace("\n", "\n\n,,\n"), None),
    "numpy header": ("# " + PLAIN, None),
    "numpy header and spaces": ("# " + PLAIN.replace(",", " "), None),
    "decimal commas": (GERMAN, "decimal marks"),
    "decimal commas and tabs": (GERMAN.replace(";", "\t"), "decimal marks"),
    "quoted decimal commas": ('a,b,c\n"1,5",-2,"1250,25"\n"0,25",4,6\n7,8,9', "decimal marks"),
    "thousands": (PLAIN.replace("1250.25", '"1,250.25"'), "1,250.25 is read as 1250.25"),
    "german thousands": (GERMAN.replace("1250", "1.250"), "1.250,25 is read as 1250.25"),
    "title": ("My study\n" + PLAIN, "'My study'"),
    "padded title": ("My study;;\n;;\n" + GERMAN, "'My study'"),
    "title with a comma": ("My study, wave two\n" + PLAIN, "title"),
    "title with commas": ("My study, wave two, final, 2024\n" + PLAIN, "title"),
    "index": (labelled(",", "0,", "1,", "2,"), "labels the rows"),
    "index saved twice": (labelled("Unnamed: 0,", "0,", "1,", "2,"), "labels the rows"),
    "row names of R": (labelled("", "Ann,", "Bo,", "Cy,"), "labels the rows"),
    "trailing separators": (PLAIN.replace("\n", ",\n"), "empty and has no name"),
}


@pytest.mark.parametrize("content, note", SAME_TABLE.values(), ids=SAME_TABLE)
def test_forms_of_one_table(read, content, note):
    frame, notes = read(content)
    assert list(frame.columns) == ["a", "b", "c"]
    assert frame.to_numpy().tolist() == VALUES
    assert note in " ".join(notes) if note else notes == []


def test_no_header_loses_no_row(read):
    frame, notes = read(PLAIN.split("\n", 1)[1])
    assert frame.to_numpy().tolist() == VALUES and "read as data" in notes[0]


def test_numbers_as_names(read):
    assert list(read(PLAIN.replace("a,b,c", "0,1,2")).frame.columns) == ["0", "1", "2"]
    assert len(read("0,1,2\n2,2,0\n1,0,0").frame) == 3
    assert list(read(PLAIN.replace("a,b,c", "400,450,500"), header=True).frame) == ["400", "450", "500"]


def test_rows_keep_their_line_numbers(read):
    assert list(read("junk,,,,,\nTitle\n\na,b\n1,2\n\n3,4\n", skip_lines=1).frame.index) == [5, 7]


@pytest.mark.parametrize("cell, point, comma", [("1,234", 1234, 1.234), ("1.234", 1.234, 1234)])
def test_an_ambiguous_number_needs_the_option(read, cell, point, comma):
    content = f"a;b\n{cell};2\n3;4\n"
    with pytest.raises(ValueError, match="line 2.*--decimal"):
        read(content)
    assert read(content, decimal=".").frame.iloc[0, 0] == point
    assert read(content, decimal=",").frame.iloc[0, 0] == comma


def test_a_number_with_the_other_mark_stays_text(read):
    assert read("a;b\n1,5;2.5\n3;4\n").frame["b"].tolist() == ["2.5", 4]


def test_other_encodings_need_the_option(read):
    content = PLAIN.replace("a", "Größe")
    for encoding in ("cp1252", "utf-16"):
        with pytest.raises(ValueError, match="--encoding"):
            read(content.encode(encoding))
        assert read(content.encode(encoding), encoding=encoding).frame.columns[0] == "Größe"
    with pytest.raises(ValueError, match="no encoding"):
        read(content, encoding="klingon")


@pytest.mark.parametrize(
    "content, message",
    [
        ("\n\n", "is empty"),
        ("a,b,c\n", "no data"),
        (PLAIN + "1,2\n", "line 5 has 2 cells"),
        (PLAIN + "1,2,3,4\n", "line 5 has 4 cells"),
        (PLAIN + '"1,2,3\n', "line 5 is not valid CSV"),
        (PLAIN.replace("b", ""), "column 2 of the file has no name"),
        (PLAIN.replace("a", ""), "column 1 of the file has no name"),
        (labelled(",", "0,", "1,", "Total,"), "line 4 is labelled 'Total'"),
        ("x\n1,5\n2,5\n", "line 1 does not name all 2 columns"),
    ],
)
def test_refusals_name_the_cause(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_size_limit(read, monkeypatch):
    monkeypatch.setattr(tables, "MAX_BYTES", 10)
    with pytest.raises(ValueError, match="pass an array"):
        read(PLAIN)
