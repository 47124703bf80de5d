"""The Prepare gems that work on values and columns. Expected rows follow from the small inputs."""

import hashlib
import re

import pytest


def test_gems_with_nothing_set_pass_their_input_through(project):
    source = project.values("`a b`, n", "(' x ', 1), (NULL, NULL)")
    kinds = ["DataCleansing", "MultiColumnEdit", "MultiColumnRename", "Imputation", "FlattenSchema"]
    for kind in kinds:
        gem = project.gem(kind, source)
        assert project.rows(gem) == [[" x ", "1"], [None, None]], kind
        assert project.names(gem) == ["a b", "n"], kind


@pytest.mark.parametrize(
    "kind",
    ["Tile", "DataMasking", "TextToColumns", "Regex", "JSONParse", "CreatePoint", "Distance"],
)
def test_other_gems_say_what_they_need(project, kind):
    gem = project.gem(kind, project.values("a", "(1)"))
    assert project.error(gem).startswith("MISSING_SETTING: Choose the column")


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"trim": True}, "Café  Nº5,\tLtd."),
        ({"collapse": True}, " Café Nº5, Ltd. "),
        ({"collapse": True, "trim": True, "case": "upper"}, "CAFÉ Nº5, LTD."),
        ({"strip_spaces": True, "case": "lower"}, "cafénº5,ltd."),
        ({"strip_letters": True, "trim": True}, "5,\t."),
        ({"strip_digits": True, "strip_punctuation": True, "trim": True}, "Café  Nº\tLtd"),
    ],
)
def test_cleansing_text(project, settings, expected):
    source = project.values("t, n", "('\\u00a0 Café  Nº5,\\tLtd.\\n', 1.5), (NULL, 2)")
    gem = project.gem("DataCleansing", source, **settings)
    assert project.rows(gem) == [[expected, "1.5"], [None, "2.0"]]


def test_cleansing_counts_a_separate_accent_as_a_letter(project):
    source = project.values("t", "('e\\u0301-1')")
    assert project.rows(project.gem("DataCleansing", source, strip_letters=True)) == [["-1"]]
    kept = project.rows(project.gem("DataCleansing", source, strip_punctuation=True))
    assert kept == [["e\u03011"]]


def test_cleansing_drops_null_rows_before_it_fills(project):
    source = project.values("t, n, u", "(NULL, NULL, NULL), (' ', NULL, NULL), ('a', 1.25, 'b')")
    gem = project.gem("DataCleansing", source, columns=["T", "n"], drop_empty_rows=True, trim=True)
    project.set(gem, empty_is_null=True, fill_text=True, text="it's ?", fill_numbers=True)
    assert project.rows(gem) == [["it's ?", "0.00", None], ["a", "1.25", "b"]]
    assert project.columns(gem)[:2] == [("t", "string"), ("n", "decimal(3,2)")]
    project.set(gem, number="0.125")
    assert "'0.125' does not" in project.error(gem)


def test_cleansing_a_wide_table(project):
    names = ",".join(f"c{i}" for i in range(600))
    source = project.source("wide", f"{names}\n{',' * 599}\n{',' * 599}x\n")
    rows = project.rows(project.gem("DataCleansing", source, drop_empty_rows=True))
    assert rows == [[None] * 599 + ["x"]]


def test_editing_many_columns(project):
    source = project.values("x, `order`, z", "(1, 10, 'a'), (3, NULL, 'b')")
    gem = project.gem("MultiColumnEdit", source, columns=["X", "order"])
    project.set(gem, expression="column_name || (column_value + x)")
    assert project.rows(gem) == [["x2", "order11", "a"], ["x6", None, "b"]]
    project.set(gem, expression="transform(array(100), x -> x + column_value)[0]", output="suffix")
    assert project.names(gem) == ["x", "order", "z", "x_new", "order_new"]
    assert project.rows(gem)[0][3:] == ["101", "110"]
    assert project.query(project.send("gem_sql", gem=gem)["sql"]) == project.rows(gem)
    project.set(gem, expression="rank() OVER (ORDER BY column_value DESC)", output="replace")
    assert sorted(project.rows(gem)) == [["1", "2", "b"], ["2", "1", "a"]]
    project.set(gem, output="prefix", prefix="")
    assert project.error(gem).startswith("COLUMN_ALREADY_EXISTS")


def test_editing_refuses_an_aggregate(project):
    source = project.values("x", "(1)")
    gem = project.gem("MultiColumnEdit", source, columns=["x"], expression="sum(column_value)")
    assert project.error(gem).startswith("INVALID_AGGREGATE_PLACE")


def test_renaming(project):
    source = project.values("`Net Sales (€)`, orderIDs, VATRate, `%`, Q1", "(1, 2, 3, 4, 5)")
    gem = project.gem("MultiColumnRename", source, method="snake_case")
    assert project.names(gem) == ["net_sales", "order_ids", "vat_rate", "%", "q1"]
    project.set(gem, method="suffix", suffix=" x", columns=["q1", "%"])
    assert project.names(gem)[2:] == ["VATRate", "% x", "Q1 x"]
    project.set(gem, method="expression", expression="replace(column_name, 'Q', 'quarter ')")
    assert project.names(gem)[3:] == ["%", "quarter 1"]
    assert project.rows(gem) == [["1", "2", "3", "4", "5"]]


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("upper(left(column_name, 1))", "ab and ac would both be called A."),
        ("nullif(column_name, 'ac')", "leaves ac without a name"),
        ("column_name || uuid()", "the same in every run"),
        ("column_name || (SELECT max(ab) FROM `in`)", "the same in every run"),
        ("CAST(column_name AS INT)", "CAST_INVALID_INPUT"),
    ],
)
def test_renaming_refuses(project, expression, message):
    source = project.values("ab, ac", "(1, 2)")
    gem = project.gem("MultiColumnRename", source, method="expression", expression=expression)
    assert message in project.error(gem)


READINGS = "(1,'a',4), (2,'a',NULL), (3,'a',1), (4,'a',12), (5,'b',NULL), (6,'c',-9), (7,'c',NULL)"


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"method": "mean"}, ["6", None, "-9"]),
        ({"method": "mean", "keep_type": False}, [str(17 / 3), None, "-9.0"]),
        ({"method": "median"}, ["4", None, "-9"]),
        ({"method": "mode"}, ["1", None, "-9"]),
        ({"method": "previous", "order": [{"column": "id"}]}, ["4", None, "-9"]),
        ({"method": "constant", "constant": "7"}, ["7", "7", "7"]),
    ],
)
def test_imputing_per_group(project, settings, expected):
    source = project.values("id, g, x", READINGS)
    gem = project.gem("Imputation", source, columns=["x"], group_by=["g"], flag=True, **settings)
    assert [row[2] for row in sorted(project.rows(gem)) if row[3] == "true"] == expected


def test_imputing_a_given_value_leaves_it_out_of_the_mean(project):
    source = project.values("id, x", "(1, 1.00), (2, -99), (3, 2.25), (4, NULL)")
    gem = project.gem("Imputation", source, columns=["x"], missing="value", value="-99", flag=True)
    assert [row[1:] for row in sorted(project.rows(gem))] == [
        ["1.00", "false"],
        ["1.63", "true"],
        ["2.25", "false"],
        [None, "false"],
    ]
    assert project.columns(gem)[1] == project.columns(source)[1]
    project.set(gem, value="n/a")
    assert "'n/a' does not" in project.error(gem)


def test_text_has_no_mean(project):
    gem = project.gem("Imputation", project.values("t", "('1')"), columns=["t"])
    assert "t is STRING, which has no mean" in project.error(gem)


def test_masking(project):
    source = project.values("t", "('Éa-漢 12345'), ('1234'), (''), (NULL)")
    gem = project.gem("DataMasking", source, columns=["t"])
    assert project.column(gem) == ["**-* *****", "****", "", None]
    project.set(gem, show_first=1, show_last=3, character="$", keep_layout=False)
    assert project.column(gem) == ["É$$$$$$345", "$$$$", "", None]
    project.set(gem, character="")
    assert "one character" in project.error(gem)


@pytest.mark.parametrize("method", ["md5", "sha1", "sha256", "sha512"])
def test_hashing(project, method):
    source = project.values("n", "(12.50), (NULL)")
    gem = project.gem("DataMasking", source, columns=["n"], method=method, salt="é'")
    assert project.column(gem) == [hashlib.new(method, "é'12.50".encode()).hexdigest(), None]


def test_a_hashed_id_tells_all_keys_apart(project):
    rows = "('a', NULL), (NULL, 'a'), ('a', ''), ('a', 'null'), ('ab', 'c'), ('a', 'bc')"
    ids = project.column(project.gem("RecordID", project.values("x, y", rows), method="hash"))
    assert len(set(ids)) == 6
    assert ids[0] == hashlib.sha256(b'["a",null]').hexdigest()


def test_uuids(project):
    ids = project.column(project.gem("RecordID", project.values("x", "(1), (1)"), method="uuid"))
    assert len(set(ids)) == 2
    assert all(re.fullmatch("[0-9a-f-]{36}", each) for each in ids)


ORDERS = """(1, array(named_struct('sku', 'a', 'size', named_struct('w', 2)), NULL), 'x'),
            (2, array(), 'y'), (3, NULL, 'z')"""


def test_flattening_an_array_of_structs(project):
    gem = project.gem("FlattenSchema", project.values("id, item, t", ORDERS), columns=["ITEM"])
    assert project.names(gem) == ["id", "item_sku", "item_size_w", "t"]
    assert project.rows(gem) == [
        ["1", "a", "2", "x"],
        ["1", None, None, "x"],
        ["2", None, None, "y"],
        ["3", None, None, "z"],
    ]
    project.set(gem, keep_empty=False, position=True, prefix=False)
    assert project.names(gem) == ["id", "item_position", "sku", "w", "t"]
    assert project.rows(gem) == [["1", "1", "a", "2", "x"], ["1", "2", None, None, "x"]]
    project.set(gem, columns=["t"])
    assert "nothing to flatten" in project.error(gem)


def test_flattening_two_columns_gives_every_combination(project):
    source = project.values("a, m, s", "(array(1, 2), map('k', 5, 'l', 6), named_struct('a', 0))")
    gem = project.gem("FlattenSchema", source, columns=["a", "m"])
    assert project.names(gem) == ["a", "m_key", "m_value", "s"]
    assert sorted("".join(row[:3]) for row in project.rows(gem)) == ["1k5", "1l6", "2k5", "2l6"]
    project.set(gem, columns=["s"], prefix=False)
    assert project.error(gem).startswith("COLUMN_ALREADY_EXISTS")
