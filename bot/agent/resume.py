"""`handoff resume`: finds where a piece of work is now. Without the App's index, it scans recent pull requests."""

import difflib
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from itertools import islice

from bot.agent.checkout import Checkout
from bot.agent.sources.pull import PullSource, candidates, find_pull, no_pull, not_found
from bot.core.brief import Brief
from bot.core.gate.question import Question
from bot.core.header.fold import fold
from bot.core.header.model import Header
from bot.core.header.reader import read_header
from bot.core.lineage import Member, member_of, trace
from bot.core.model import Pull
from bot.core.names import id_key
from bot.core.refusal import RefusalError
from bot.github.errors import NotFoundError
from bot.github.repo import Repo
from bot.pulls.brief import brief
from bot.pulls.policy import load_policy
from bot.pulls.thread import assemble, is_insider

MOST_LISTED = 1000
MOST_READ = 50  # with their comments, at one request each


class Scan:
    """A lineage look-up. An older pull request is read in full only if its description makes it a relative."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._can_write = cache(repo.can_write)
        try:
            self.pulls = {pull.number: pull for pull in islice(repo.pulls("all"), MOST_LISTED)}
        except NotFoundError:
            raise not_found(repo.name) from None
        self._policy = replace(load_policy(repo), risk=None, error=None)
        newest = list(self.pulls.values())
        with ThreadPoolExecutor(8) as pool:
            self._read = {member.number: member for member in pool.map(self.member, newest[:MOST_READ])}
        self._described = [member_of(p, read_header(p.body).header or Header(), True) for p in newest[MOST_READ:]]

    @property
    def limits(self) -> str | None:
        if not self._described:
            return None
        listed = f"the {MOST_LISTED:,} last changed" if len(self.pulls) == MOST_LISTED else "all"
        return f"The search was cut short: it read {listed} descriptions, and comments on {MOST_READ} pull requests."

    def member(self, pull: Pull) -> Member:
        thread = assemble(self._repo, pull, self._repo.comments(pull.number), self._policy, self._can_write)
        header = fold(thread.patches).header
        return member_of(pull, header or Header(), bool(header) and is_insider(pull, self._policy, self._can_write))

    def touching(self, keys: Collection[str]) -> list[Member]:
        def touches(member: Member) -> bool:
            return bool(member.work_item) and not {member.key, *member.linked_keys}.isdisjoint(keys)

        for member in filter(touches, self._described):
            if member.number not in self._read:
                self._read[member.number] = self.member(self.pulls[member.number])
        return list(filter(touches, self._read.values()))

    def recent_ids(self) -> Iterator[str]:
        return (member.work_item for member in (*self._read.values(), *self._described) if member.work_item)


def resume(checkout: Checkout, work_item: str | None) -> Brief:
    if work_item and not checkout.number:
        scan = Scan(repo := next(candidates(checkout)))
        member = _newest_live(scan, _on_item(scan, work_item))
    elif work := find_pull(checkout):
        scan = Scan(repo := work.repo)
        scan.pulls[work.number] = work.pull
        member = scan.member(work.pull)
        member = member if member.open else _newest_live(scan, member)
    else:
        raise no_pull(checkout)
    work = PullSource(checkout, repo, scan.pulls[member.number])
    report, lineage = work.judge(Question()), trace(member, scan)
    return brief(repo, work.pull, report, replace(lineage, notes=(*filter(None, [scan.limits]), *lineage.notes)))


def _on_item(scan: Scan, work_item: str) -> Member:
    key = id_key(work_item)
    if members := [member for member in scan.touching([key]) if member.key == key]:
        return max(members, key=lambda member: (member.insider, member.open, member.number))
    near = difflib.get_close_matches(work_item, set(scan.recent_ids()), n=3)
    raise RefusalError(
        "UNVERIFIED" if scan.limits else "BLOCKED_IDENTITY",
        f"No pull request is on `{work_item}`. {scan.limits or ''}".strip(),
        f"Did you mean {' or '.join(f'`{item}`' for item in near)}?" if near else "Check the ID, or give `--pr N`.",
    )


def _newest_live(scan: Scan, member: Member) -> Member:
    """Among this pull request and all that follow it: the newest open one, or else the newest."""
    found, frontier = {member.number: member}, [member]
    while frontier:
        after = [node.member for node in trace(frontier.pop(), scan).after if node.member]
        frontier += [later for later in after if later.number not in found]
        found.update((later.number, later) for later in after)
    return max(found.values(), key=lambda later: (later.open, later.number))
