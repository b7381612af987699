import pytest

from trailblaze_lsp.text.lines import LineIndex


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 7), ("utf-16", 4), ("utf-32", 3)])
def test_columns_count_the_clients_units(encoding, column):
    lines = LineIndex("a\né🥾 x", encoding)
    assert lines.position(5) == (1, column)
    assert lines.offset(1, column) == 5


def test_lines_end_only_where_editors_end_them():
    text = "a\u2028b\x0c\x85\r\nc\rd\ne"
    assert [LineIndex(text).position(text.index(c))[0] for c in "bcde"] == [0, 1, 2, 3]


def test_a_position_past_an_end_means_that_end():
    lines = LineIndex("ab\r\ncd\n")
    assert [lines.offset(0, 9), lines.offset(2, 0), lines.offset(7, 0)] == [2, 7, 7]
    assert lines.position(7) == (2, 0)
