"""A banned library that does an exercise's work is noticed, and costs other code nothing."""

import pytest

from tests.toy import FILES, MEAN, RIGHT, lost

IMPORTS = """
import functools, importlib, sys, scipy.special
from concurrent.futures import ThreadPoolExecutor
from scipy.spatial import KDTree, cKDTree, distance
from scipy.special import entr as renamed
"""


def solving_total_with(body, before=""):
    return IMPORTS + before + RIGHT.replace("return sum(values)", body)


@pytest.mark.parametrize(
    ("before", "body"),
    [
        ("", "return distance.cityblock(values, [0] * len(values))"),
        ("", "return __import__('sci' + 'py.spatial').spatial.minkowski_distance(values, 0, 1)"),
        ("", "return cKDTree([values]).query([0] * len(values), p=1)[0]"),
        ("", "return sum(values) + scipy.special.entr(1)"),
        ("", "return sum(values) + renamed(1)"),
        ("", "return sum(values) + sys.modules['scipy.special'].xlogy.outer(0, 0)"),
        ("", "return sum(values) + importlib.import_module('scipy.constants').nu2lambda(1) * 0"),
        ("", "return sum(values) + ThreadPoolExecutor().submit(renamed, 1).result()"),
        ("TOOLS = {'e': functools.partial(renamed, 1)}", "return sum(values) + TOOLS['e']()"),
        ("class Own(cKDTree): pass", "return sum(values) + Own([[0]]).query([0])[0]"),
        ("near = cKDTree([[0]]).query", "return sum(values) + near([0])[0]"),
        ("class Own(KDTree): pass\ntree = Own([[0]])", "return sum(values) + tree.query([0])[0]"),
        ("", "return sum(values) + scipy.spatial.transform.Rotation.identity().single * 0"),
        ("", "try: renamed()\n    except TypeError: return sum(values)"),
    ],
)
def test_solving_with_a_banned_library_earns_nothing_and_is_flagged(grade_toy, before, body):
    graded = grade_toy(solving_total_with(body, before))

    assert lost(graded) == ["total"]
    assert graded["total"].credit == 0
    assert "banned library: scipy" in graded["total"].flags[0]


@pytest.mark.parametrize(
    "taken",
    [
        "pairwise.distance_metrics()['l1']",
        "pairwise.PAIRWISE_DISTANCE_FUNCTIONS['l1']",
        "DistanceMetric.get_metric('l1').pairwise",
    ],
)
def test_a_function_that_a_banned_library_hands_out_is_banned(grade_toy, taken):
    before = f"from sklearn.metrics import DistanceMetric, pairwise\nl1 = {taken}\n"
    graded = grade_toy(solving_total_with("return sum(values) + l1([[0]], [[0]])[0, 0]", before))

    assert lost(graded) == ["total"]
    assert "banned library: sklearn" in graded["total"].flags[0]


def test_using_a_banned_library_elsewhere_costs_nothing(grade_toy):
    elsewhere = """
import copy, pickle
from sklearn.metrics import max_error
tree = pickle.loads(pickle.dumps([cKDTree([[0]]), KDTree([[0]])]))[0]
print(max_error([1], [3]), tree.n, pickle.loads(pickle.dumps(renamed))(1) + 0)
print(isinstance(KDTree([[0]]), cKDTree), copy.deepcopy(cKDTree([[0]])).n, renamed.__name__)
"""
    source = solving_total_with("import scipy.cluster\n    return sum(values)")
    graded = grade_toy(source + elsewhere)

    assert lost(graded) == []
    assert graded.result.load_output == "2.0 1 0.0\nTrue 1 entr\n"


def test_loading_a_data_set_of_a_banned_library_is_not_solving_with_it(grade_toy):
    before = "from sklearn.datasets import load_iris\n"
    body = "return sum(values) + load_iris().target[0]"

    assert lost(grade_toy(solving_total_with(body, before))) == []


def test_importing_a_banned_library_leaves_other_code_untraced(grade_toy):
    body = "assert sys.gettrace() is sys.getprofile() is None\n    return sum(values)"

    assert lost(grade_toy(solving_total_with(body))) == []


def test_what_a_banned_module_imported_from_another_library_is_not_banned(grade_toy):
    body = "from scipy.spatial.distance import np, partial\n"
    body += "    from sklearn.metrics.pairwise import effective_n_jobs\n"
    body += "    return partial(np.sum, values)() * effective_n_jobs(1)"

    assert lost(grade_toy(solving_total_with(body, "import sklearn"))) == []


def test_a_name_that_a_star_import_brings_is_not_an_answer(grade_toy):
    graded = grade_toy("from scipy.ndimage import *" + RIGHT.replace(MEAN, ""))

    assert graded["mean"].status == "missing"
    assert graded["mean"].flags == []


@pytest.fixture(scope="module")
def absent_and_banned(make_course):
    return make_course(FILES | {"assignments/toy/assignment.yaml": "title: T\nbanned: absent_lib"})


def test_a_ban_is_explained_even_where_the_library_is_not_installed(grade, absent_and_banned):
    source = "import absent_lib\ndef twice(f, x):\n    return absent_lib.twice(f, x)"
    graded = grade("toy", source, absent_and_banned)

    assert "bans" in graded["twice"].message
    assert graded.result.missing_libraries == []


def test_an_import_alone_flags_nothing_where_the_library_is_not_installed(grade, absent_and_banned):
    source = "from absent_lib.metrics import *\ndef twice(f, x):\n    return typo"
    graded = grade("toy", source, absent_and_banned)

    assert [flag for outcome in graded.result.outcomes for flag in outcome.flags] == []
