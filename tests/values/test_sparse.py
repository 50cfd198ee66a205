"""SciPy's sparse matrices as inputs."""

import pytest

from grader.values.codec import Malformed, decode, encode
from grader.values.literal import literal
from grader.values.scope import scope_for

sparse = pytest.importorskip("scipy.sparse")


@pytest.mark.parametrize("shape", [(2, 3), (4000, 5000)])
@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csc_array])
def test_a_sparse_matrix_is_the_same_when_sent_or_pasted(kind, shape):
    matrix = kind(([1.5, -2.0], ([0, 1], [2, 0])), shape)
    source = literal(matrix)

    for same in decode(encode(matrix, None), None), eval(source, scope_for(source)):
        assert (type(same), same.shape, (same != matrix).nnz) == (kind, shape, 0)


def test_a_short_message_cannot_stand_for_a_huge_matrix():
    sent = encode(sparse.csr_matrix((300, 1)), None)

    with pytest.raises(Malformed, match="more rows than data"):
        decode(sent.replace(b"\xcd\x01\x2c", b"\xcd\xff\xff"), None)
