"""docs/tutorial.md, followed to the letter with the installed wheel."""

from pathlib import Path

from markdown_it import MarkdownIt

TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.md"


def test_the_tutorial_works_as_written(installed, tmp_path):
    folder, printed = tmp_path, ""
    blocks = [token for token in MarkdownIt().parse(TUTORIAL.read_text()) if token.type == "fence"]

    for block in blocks:
        language, _, file = block.info.partition(" file=")
        if file:
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_text(block.content)
        elif language == "sh":
            printed = installed.shell(f"{block.content}pwd", cwd=folder)
            folder = Path(printed.splitlines()[-1])
        else:
            for line in block.content.splitlines():
                assert line in printed

    grades = (folder / "results/kmeans/grades.csv").read_text(encoding="utf-8-sig").splitlines()
    assert [row.split(",")[0] for row in grades] == ["student", "ada", "ben"]
