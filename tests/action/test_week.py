"""The week of `make demo` reads the same through the Action as through the App."""

import re

from tests.fake_github import FakeGitHub
from tests.fake_github.direct import without_sockets
from tests.week import board_of, week
from tests.workflow import Workflow


def shown(repo):
    """All that Handoff shows, without what differs between two GitHubs: addresses, commits, ids and times."""
    texts = {"board": board_of(repo).body}
    for number, place in (repo.pulls | repo.issues).items():
        texts[f"comments {number}"] = "\n".join(sorted(plain(each.body) for each in place.bot_comments))
        texts[f"reactions {number}"] = str([name for each in place.comments for _, name in each.reactions])
    for number, pr in repo.pulls.items():
        texts[f"status {number}"] = pr.status and pr.state == "open" and f"{pr.status.state} {pr.status.description}"
    return {name: text and plain(text) for name, text in texts.items()}


def plain(text):
    text = re.sub(r"\s*<!-- handoff-bot:unchanged .*|(?<=record v1 )eyJoZWFkIj\S+|[\d-]+ \d\d:\d\d", "", text)
    return re.sub(r"\b(?:[0-9a-f]{7,40}|\d{4,})\b", "N", text)


class Twice(Workflow):
    """Each run is doubled, and the second must write nothing."""

    def run(self, *event):
        self.gh.remaining.clear()  # The story packs its days into one hour's quota.
        first, second = super().run(*event), super().run(*event)
        assert (second.code, second.writes) == (0, []), event[0]
        return first


class Dropping(Workflow):
    """Of the runs that wait, GitHub keeps the last. And every third time that is lost too, and a sweep comes."""

    count = 0

    def take(self):
        self.count += 1
        return [last if self.count % 3 else ("schedule", {}) for last in super().take()[-1:]]


def test_it_shows_what_the_app_shows(app, tmp_path):
    expected = [shown(step.place.repo) for step in week(app)]
    for kind in (Twice, Dropping):
        with FakeGitHub() as gh, without_sockets(gh):
            for step, texts in zip(week(kind(gh, tmp_path)), expected, strict=True):
                assert shown(step.place.repo) == texts, (kind, step.name)
