"""Data crosses intact, and no bytes can do more than be refused."""

from datetime import UTC, datetime, timedelta
from fractions import Fraction

import msgspec
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from scipy import sparse

from grader.judge.trial import read_value
from grader.values.codec import Malformed, decode, encode, encode_answer
from grader.values.compare import compare
from grader.values.literal import literal
from grader.values.shown import shown

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
values = st.recursive(
    scalars,
    lambda inner: (
        st.lists(inner)
        | st.tuples(inner, inner)
        | st.dictionaries(scalars | st.tuples(scalars), inner)
        | st.sets(scalars)
    ),
    max_leaves=10,
)
WORDS = "tuple list dict set array objects scalar int complex pandas handle frame series range"
WORDS += " levels index categories zoned extension item missing str Int64 UTC <f8 <U1 |O |V8"
forged = st.recursive(
    st.sampled_from(WORDS.split()) | st.integers(-2, 10**9) | st.binary(max_size=16) | st.none(),
    lambda inner: st.lists(inner, max_size=7),
)
FRAME = pd.DataFrame(
    {
        "text": ["b", None, "a"],
        "object": pd.Series(["b", "c", "a"], dtype=object),
        "small": np.array([1, 2, 3], dtype="int8"),
        "nullable": pd.array([1, None, 3], dtype="Int64"),
        "category": pd.Categorical(["x", "y", "x"], ["y", "x", "z"], ordered=True),
        "time": pd.date_range("2027-01-01", periods=3, tz="Europe/Paris"),
        7: [0.5, np.nan, 1.0],
    }
)


def crossed(value):
    return read_value(encode(value, None))[0]


@seeded
@given(values)
def test_containers_cross_with_their_types(value):
    assert literal(crossed(value)) == literal(value)


@seeded
@given(values)
def test_a_value_written_out_can_be_pasted(value):
    assert eval(literal(value), {"np": np}) == value


@seeded
@given(arrays.arrays(arrays.scalar_dtypes() | arrays.unicode_string_dtypes(), (2, 3)))
def test_arrays_cross_with_their_dtype_and_shape(array):
    after = crossed(array.T)

    assert (after.dtype, after.shape, after.tobytes()) == (array.dtype, (3, 2), array.T.tobytes())
    assert after.flags.writeable


@pytest.mark.parametrize("dtype", [float, "<U3", object])
@pytest.mark.parametrize("shape", [(), (0,), (500, 0), (0, 3), (2, 1, 1)])
def test_odd_shapes_cross(shape, dtype):
    after = crossed(np.zeros(shape, dtype))

    assert (after.shape, after.dtype) == (shape, dtype)


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(9, 0, -3),
        pd.Index([5, 5, 1], name="id"),
        pd.Index(["c", "a", "b"]),
        pd.MultiIndex.from_tuples([(1, "a"), (1, "b"), (0, "a")], names=["n", "s"]),
    ],
)
def test_frames_cross_with_their_dtypes_index_and_column_order(index):
    frame = FRAME.set_axis(index)

    pd.testing.assert_frame_equal(crossed(frame), frame, check_index_type=True)
    for name in frame:
        pd.testing.assert_series_equal(crossed(frame[name]), frame[name])


@pytest.mark.parametrize("dtype", ["str", "string", object])
@pytest.mark.parametrize("items", [[], ["a", ""], ["a", None]])
def test_a_frame_of_text_crosses_as_it_was_made(items, dtype):
    frame = pd.DataFrame({"x": items, "y": items}, index=items, dtype=dtype)

    pd.testing.assert_frame_equal(
        crossed(frame), frame, check_index_type=True, check_column_type=True
    )


@seeded
@given(st.binary(max_size=64) | forged.map(msgspec.msgpack.encode))
def test_any_bytes_give_data_or_a_refusal(data):
    try:
        value, _ = read_value(data)
    except Malformed:
        return
    assert compare(value, [1.5, "never"]) is not None
    assert len(shown(value)) < 2000


@seeded
@given(st.data())
def test_a_damaged_frame_gives_data_or_a_refusal(data):
    damaged = bytearray(encode(FRAME, None))
    damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    try:
        value, _ = read_value(bytes(damaged))
    except Malformed:
        return
    assert type(value) is pd.DataFrame
    assert value.size <= FRAME.size


@pytest.mark.parametrize(
    "node",
    [
        ["array", "|O", [1], bytes(8)],
        ["array", "<f8", [10**5, 0], b""],
        ["array", "<U0", [10**9], b""],
        ["array", "<f8", [1000], None],
        ["array", "<U1", [1], b"\xff\xff\xff\xff"],
        ["pandas", "range", 0, 10**5, 1, None, b""],
        ["array", "|b1", [1000, *[1] * 30], bytes(1000)],
        ["objects", [10**5, 0]],
        ["pandas", "series", 0, ["pandas", "range", 0, 2, 1, None, bytes(2)], None],
        ["set", *[["int", hex(n * (2**61 - 1))] for n in range(3000)]],
    ],
)
def test_a_small_message_cannot_stand_for_a_huge_or_unsafe_value(node):
    with pytest.raises(Malformed):
        read_value(msgspec.msgpack.encode(node))


@pytest.mark.parametrize(
    "value",
    [
        datetime(2027, 1, 2, 3, tzinfo=UTC),
        timedelta(1, 2, 3),
        {(n, n + 1): n for n in range(5000)},
        pd.cut(pd.Series([1, 5, 9]), 2).value_counts(),
        pd.Series([1, 2], pd.period_range("2027-01", periods=2, freq="M")),
        pd.Series(pd.to_datetime(["2027-01-02", None])),
        [pd.NA, pd.NaT, Fraction(1, 3)],
    ],
    ids=type,
)
def test_common_values_cross(value):
    assert compare(crossed(value), value) is None


def test_a_sparse_answer_crosses_as_its_array():
    answer = decode(encode_answer(sparse.eye(2).tocsr(), None), None)

    assert answer.tolist() == [[1, 0], [0, 1]]


def test_a_narrow_float_is_written_in_its_own_digits():
    assert literal(np.array([0.1], "float32")) == "np.array([0.1], dtype='float32')"


def test_an_input_does_not_depend_on_the_order_of_a_set():
    one, other = {0, 8}, {8, 0}

    assert list(one) != list(other)
    assert encode(one, None, exact=True) == encode(other, None, exact=True)
