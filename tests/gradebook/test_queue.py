"""Whose work the portal grades next."""

import time

import pytest

from grader.gradebook import queue
from grader.gradebook.queue import JobQueue


@pytest.fixture
def jobs(book):
    return JobQueue(book)


def drain(jobs):
    order = []
    while job := jobs.lease(["hw"]):
        order.append(job.work)
        jobs.finish(job)
    return order


def test_students_are_taken_in_turn(jobs):
    for work in "a1", "a2", "a3", "b1", "b2", "c1":
        jobs.add("hw", work[0], work)

    assert drain(jobs) == ["a1", "b1", "c1", "a2", "b2", "a3"]


def test_one_student_never_holds_two_workers(jobs):
    for work in "a1", "a2":
        jobs.add("hw", "a", work)

    assert jobs.lease(["hw"]).work == "a1"
    assert jobs.lease(["hw"]) is None


def test_scores_come_before_feedback_and_regrades_last(jobs):
    for stage in "regrade", "feedback", "credit":
        jobs.add("hw", stage, stage, stage)

    assert drain(jobs) == ["credit", "feedback", "regrade"]


def test_a_job_is_taken_again_only_once_its_lease_has_run_out(jobs, monkeypatch):
    now = [time.time()]
    monkeypatch.setattr(queue.time, "time", lambda: now[0])
    jobs.add("hw", "a", "a1")
    job = jobs.lease(["hw"])

    now[0] += 0.9 * queue.LEASE_SECONDS
    jobs.renew([job])
    now[0] += 0.9 * queue.LEASE_SECONDS
    assert jobs.lease(["hw"]) is None

    now[0] += 0.2 * queue.LEASE_SECONDS
    assert jobs.lease(["hw"]) == job
