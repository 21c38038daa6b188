"""Files as people save them give the clean table, or a message that names the cause."""

from datetime import date

import pytest

from csv_demo.columns import type_columns
from csv_demo.errors import InputError
from csv_demo.sheet import read_sheet
from csv_demo.task import choose_task

CLEAN = "city,area,price\nZürich,1250.5,300\nLeeds,,-20\n"
TABLE = {
    "city": ("text", ["Zürich", "Leeds"]),
    "area": ("float8", [1250.5, None]),
    "price": ("bigint", [300, -20]),
}


@pytest.fixture
def read(tmp_path):
    def read_columns(content, target="price", encoding="UTF-8", decimal_mark=None):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return type_columns(read_sheet(path, target, encoding), decimal_mark)

    return read_columns


def as_table(columns):
    return {column.name: (column.sql_type, column.values) for column in columns}


SAME_TABLE = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "no last newline": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "grouped digits": "city;area;price\nZürich;1.250,5;300\nLeeds;;-20\n",
    "NA": CLEAN.replace(",,", ",NA,"),
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "padding": CLEAN.replace(",", " , "),
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    "title": "Sales, 2024\n\n" + CLEAN,
    "totals": CLEAN + "Total,1250.5,280\n",
    "repeated header": CLEAN.replace("Leeds", "city,area,price\nLeeds"),
    "row numbers": ",city,area,price\n0,Zürich,1250.5,300\n1,Leeds,,-20\n",
    "units": 'city,area,price\nZürich,"1,250.5 m2",$300\nLeeds,,($20)\n',
    "trailing minus": CLEAN.replace("-20", "20-"),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_every_form_gives_the_same_table(read, form):
    assert as_table(read(SAME_TABLE[form])) == TABLE


REFUSED = {
    "": "no columns separated",
    "city,price\n": "no rows",
    "city,prise\na,1\n": 'did you mean "prise"',
    "price,price\n1,2\n": "several columns",
    "city,price\na,1\nb,2,5\n": "line 3 has 3 cell",
    "city,price\na,1\nb\n": "line 3 has 1 cell",
    'price,city\n1,"a\n2,b\n': "line 2 opens a quote",
    "city;price\na;1.250\n": 'line 2: "1.250".*--decimal',
    "city;price\na;1.5\nb;2.5\nc;3,5\n": 'line 4: "3,5"',
    "city,price\n" + "a,1\n" * 20 + "b,#DIV/0!\n": 'line 22: "#DIV/0!" in column "price"',
    "sold,price\n01/02/2024,1\n": "day or the month first",
}


@pytest.mark.parametrize("content", REFUSED, ids=REFUSED.values())
def test_a_refusal_names_the_cause(read, content):
    with pytest.raises(InputError, match=REFUSED[content]):
        read(content)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(read, encoding):
    with pytest.raises(InputError, match="--encoding"):
        read(CLEAN.encode(encoding))
    assert as_table(read(CLEAN.encode(encoding), encoding=encoding)) == TABLE


@pytest.mark.parametrize(("mark", "value"), [(".", 1.25), (",", 1250)])
def test_the_decimal_option_settles_a_doubt(read, mark, value):
    assert read("city;price\na;1.250\n", decimal_mark=mark)[1].values == [value]


def test_one_clear_date_settles_the_others(read):
    sold, _ = read("sold,price\n01/02/2024,1\n13/02/2024,2\n")
    assert sold.values == [date(2024, 2, 1), date(2024, 2, 13)]


def test_mixed_units_are_not_numbers(read):
    assert read("mass,price\n2 kg,1\n300 g,2\n")[0].sql_type == "text"


def test_names_stay_distinct_and_short_enough(read):
    long = "é" * 40
    names = [column.name for column in read(f"a,a,xmin,{long}1,{long}2,price\n1,2,3,4,5,6\n")]
    assert len(set(names)) == 6
    assert "xmin" not in names
    assert max(len(name.encode()) for name in names) <= 63


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (["a", "b"] * 10, "classifier"),
        ([0, 1] * 10, "classifier"),
        (range(20), "regressor"),
        ([0.5, 1.5, 2.5] * 7, "regressor"),
    ],
)
def test_the_target_decides_the_task(read, values, kind):
    _, target = read("x,price\n" + "".join(f"1,{value}\n" for value in values))
    assert choose_task(target, None).kind == kind


@pytest.mark.parametrize("twin", ["ELY", "Ely.", "\uff25\uff4c\uff59"])
def test_values_that_differ_only_in_spelling_are_pointed_out(tmp_path, twin):
    path = tmp_path / "table.csv"
    path.write_text(f"city,price\nEly,1\n{twin},2\n", encoding="utf-8")
    sheet = read_sheet(path, "price", "UTF-8")
    type_columns(sheet, None)
    assert sheet.notes == [f'"Ely" and "{twin}" count as different values of "city".']
