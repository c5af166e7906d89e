"""A submitted review's text is part of the thread."""

from datetime import timedelta

import pytest

from tests.harness import header, open_with_header, replies


@pytest.fixture
def pr(repo):
    return open_with_header(repo, "a", AUTHORIZED_ACTIONS="merge")


def answer(app, pr, command):
    asked = pr.comment(f"/handoff {command}")
    app.settle()
    return replies(asked)[0]


def test_reviews_and_comments_patch_in_the_order_that_they_were_sent(app, pr):
    review = pr.review("dev", "CHANGES_REQUESTED", body=header("0" * 40))
    app.settle()
    assert pr.status.state == "failure"
    assert f"#pullrequestreview-{review.id}" in pr.summary
    pr.comment(header(pr.head))
    app.settle()
    assert pr.status.state == "success"


def test_a_review_prohibits_until_it_is_edited(app, pr):
    review = pr.review("dev", "COMMENTED", body="PROHIBITED_ACTIONS: merge")
    assert "STATUS = BLOCKED_AUTHORITY" in answer(app, pr, "check merge")
    pr.edit_review(review, "")
    assert "STATUS = OK" in answer(app, pr, "check merge")


def test_a_draft_and_an_outsiders_review_change_nothing(app, pr):
    pr.review("dev", "PENDING", body="PROHIBITED_ACTIONS: merge")
    pr.review("outsider", "COMMENTED", body="PROHIBITED_ACTIONS: merge")
    assert "STATUS = OK" in answer(app, pr, "check merge")


def test_a_command_in_a_review_gets_one_reply(app, pr):
    review = pr.review("dev", "COMMENTED", body=f"/handoff sync {pr.head}")
    app.settle()
    pr.edit(title="Look again")
    app.settle()
    assert sum(f"comment={review.id} " in comment.body for comment in pr.bot_comments) == 1


def test_an_app_without_the_event_sees_a_review_at_its_next_reading(app, pr, missed):
    with missed():
        pr.review("dev", "COMMENTED", body=header("0" * 40))
    pr.edit(title="Look again")
    app.settle()
    assert pr.status.state == "failure"


def test_an_approval_that_github_moved_to_the_head_is_not_shown_there(app, pr):
    pr.review("careful")
    pr.review("early").submitted_at -= timedelta(days=1)
    status = answer(app, pr, "status")
    assert f"Approved by careful at `{pr.head[:7]}`, the head." in status
    assert "Approved by early at an earlier commit: **the head has moved since**" in status
    assert "approved by early at an earlier commit" in answer(app, pr, "resume")
