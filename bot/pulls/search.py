"""Finding where a piece of work is now, without the App's index, by reading recent pull requests."""

from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

from bot.core.header.model import Header
from bot.core.header.reader import read_header
from bot.core.lineage import Member, member_of, trace
from bot.core.message import Message, Topic
from bot.core.model import Pull
from bot.core.names import bare_id, id_key
from bot.github.repo import Repo
from bot.pulls.policy import load_policy
from bot.pulls.thread import assemble, discussion, is_insider
from bot.pulls.writers import Writers

MOST_LISTED = 1000
MOST_READ = 50  # with their comments, at two requests each


class Search:
    """A lineage look-up. An older pull request is read in full only if its description makes it a relative."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._can_write = Writers(repo)
        self.pulls = {pull.number: pull for pull in islice(repo.pulls("all"), MOST_LISTED)}
        self._policy = replace(load_policy(repo), risk=None, error=None)
        newest = list(self.pulls.values())
        with ThreadPoolExecutor(8) as pool:
            self._read = {member.number: member for member in pool.map(self.read_member, newest[:MOST_READ])}
        self._described = [member_of(p, read_header(p.body).header or Header(), True) for p in newest[MOST_READ:]]

    @property
    def cut_short(self) -> Message | None:
        if not self._described:
            return None
        if len(self.pulls) == MOST_LISTED:
            return Topic.READ_FEW_PULLS(listed=MOST_LISTED, read=MOST_READ)
        return Topic.READ_FEW_COMMENTS(read=MOST_READ)

    def read_member(self, pull: Pull) -> Member:
        thread = assemble(self._repo, pull, discussion(self._repo, pull.number), self._policy, self._can_write)
        header = thread.fold.header
        return member_of(pull, header or Header(), bool(header) and is_insider(pull, self._policy, self._can_write))

    def touching(self, keys: Collection[str]) -> list[Member]:
        def touches(member: Member) -> bool:
            return bool(member.work_item) and not {member.key, *member.linked_keys}.isdisjoint(keys)

        for member in filter(touches, self._described):
            if member.number not in self._read:
                self._read[member.number] = self.read_member(self.pulls[member.number])
        return list(filter(touches, self._read.values()))

    def recent_ids(self) -> Iterator[str]:
        return (member.work_item for member in (*self._read.values(), *self._described) if member.work_item)

    def on_item(self, work_item: str) -> Member | None:
        """The pull request on this work item. The team's own comes first, then an open one, then the newest."""
        key = id_key(bare_id(work_item))
        members = [member for member in self.touching([key]) if member.key == key]
        return max(members, key=lambda member: (member.insider, member.open, member.number), default=None)

    def newest_from(self, member: Member) -> Member:
        """Among this pull request and all that follow it: the newest open one, or else the newest."""
        found, frontier = {member.number: member}, [member]
        while frontier:
            after = [node.member for node in trace(frontier.pop(), self).after if node.member]
            frontier += [later for later in after if later.number not in found]
            found.update((later.number, later) for later in after)
        return max(found.values(), key=lambda later: (later.open, later.number))
