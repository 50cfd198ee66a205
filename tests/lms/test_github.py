"""GitHub Classroom's folders."""

from functools import partial

import pytest

from grader.intake.collect import collect
from grader.lms import github
from grader.policy.roster import read_roster


@pytest.mark.parametrize(
    ("parent", "folders", "ids"),
    [
        ("repos", "hw1-ada hw1-bob-smith", "ada bob-smith"),
        ("repos", "knn-ada knn-adam", "ada adam"),
        ("repos", "lab-2-trees-team-a lab-2-trees-team-b", "team-a team-b"),
        ("neighbours-submissions", "neighbours-van-dam", "van-dam"),
        ("knn-submissions", "knn-ada bob", "ada bob"),
        ("class", "van-dam van-dyke", "van-dam van-dyke"),
        ("class", "student-1 student-2", "student-1 student-2"),
        ("class", "2027-001 2027-002", "2027-001 2027-002"),
    ],
)
def test_a_repository_belongs_to_the_name_after_its_title(tmp_path, parent, folders, ids):
    for folder in folders.split():
        (tmp_path / parent / folder / ".git").mkdir(parents=True)
        (tmp_path / parent / folder / "knn.py").write_text("def mean(xs):\n    return 1\n")

    names = {"knn": lambda: ["mean"]}
    found = collect(tmp_path / parent, names, None, [partial(github.recognise, names)])

    assert [each.sender.student for each in found] == ids.split()


@pytest.mark.parametrize("file", ["knn.py", "solution.py"])
def test_a_repository_that_is_graded_by_itself_keeps_its_student(tmp_path, file):
    repository = tmp_path / "hw1-submissions/hw1-ada"
    repository.mkdir(parents=True)
    (repository / file).write_text("def mean(xs):\n    return 1\n")
    names = {"knn": lambda: ["mean"]}

    [alone], [in_class] = (
        collect(path, names, None, [partial(github.recognise, names)])
        for path in (repository, repository.parent)
    )

    assert (alone.sender.student, alone) == ("ada", in_class)


def test_classrooms_roster_joins_usernames_to_the_schools_ids(tmp_path):
    (tmp_path / "roster.csv").write_text(
        '"identifier","github_username","github_id","name","group_name"\n'
        '"s123","ada-codes","991","Ada Invented","Owls"\n"s124","","","",""\n'
    )

    ada, unlinked = read_roster(tmp_path / "roster.csv")

    assert (ada.ids, ada.teams) == (["ada-codes", "s123"], {"groupname": "Owls"})
    assert unlinked.ids == ["s124"]
