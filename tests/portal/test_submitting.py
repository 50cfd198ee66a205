from tests import toy
from tests.portal.served import BUGGY


def test_an_upload_gets_a_receipt_then_a_score_then_feedback(served):
    ada = served.student("ada")

    first = ada.graded(ada.submit(BUGGY))
    second = ada.graded(ada.submit(toy.RIGHT))

    assert first["score"] < second["score"] == 9
    assert "Does your loop reach the end?" in ada.get(f"/receipts/{first['id']}").text
    assert "Better:</span> <code>total</code>" in ada.get("/a/toy/").text
    assert "A toy" in ada.get("/").text
    assert "Ada Abara" in served.staff("ta", "Tess").get("/review/a/toy/students/ada").text
