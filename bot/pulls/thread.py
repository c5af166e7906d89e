"""One pull request's texts, and whose word counts on it."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import islice

from bot.core.approvals import Approval, Withdrawal, standing
from bot.core.config.policy import Policy, Risk
from bot.core.gate.judge import exemption_without_header
from bot.core.header.fold import Fold, Source, merge
from bot.core.header.model import Field, Header
from bot.core.header.planned import fold_with_plans
from bot.core.kept import Kept, kept_in
from bot.core.markers import is_summary
from bot.core.message import Topic
from bot.core.model import Comment, Pull
from bot.github.repo import Repo
from bot.pulls.linked import Linked, Plans
from bot.pulls.policy import applied
from bot.pulls.seen import Seen, with_seen
from bot.pulls.texts import MAX_COMMENTS, CanWrite, Text, comment_texts, parse, patches_in

LAG_SECONDS = 10  # how long GitHub's reads may trail a change; a second or two is usual
_LONGEST_ID = 200


@dataclass(frozen=True)
class Thread:
    """A pull request as it was read: its texts in order, and the policy that judges it."""

    pull: Pull
    policy: Policy
    risk: Risk
    comments: tuple[Comment, ...]
    texts: tuple[Text, ...]
    too_long: bool = False  # If so, only the description was read, and `comments` holds at most the App's summary.
    described: Kept = field(default_factory=Kept)  # what the description has itself
    lost: Kept = field(default_factory=Kept)  # what it had before, which still holds
    plans: tuple[Linked, ...] = ()
    default_id: str | None = None  # for as long as no text gives one

    @cached_property
    def fold(self) -> Fold:
        plans = [list(patches_in(plan.texts)) for plan in self.plans]
        state = fold_with_plans(list(patches_in(self.texts)), plans, self.policy)
        if not self.default_id:
            return state
        header = merge([state.header or Header(), Header({Field.WORK_ITEM_ID: self.default_id})])
        return replace(state, header=header, work_item=self.default_id, id_from="branch")

    @property
    def issues(self) -> tuple[int, ...]:
        """The issues that it depends on, or would if they became plans."""
        claimed = (plan.number for plan in self.plans if plan.number)
        return tuple(dict.fromkeys([*self.lost.closes, *self.described.closes, *claimed]))

    def lacks_comments(self, within: float, now: float) -> bool:
        """Whether GitHub counts more comments than it lists, shortly after a change. Later, those are spam."""
        listed = sum(not comment.is_review for comment in self.comments)
        return (
            not self.too_long and listed < self.pull.comment_count and now - self.pull.updated_at.timestamp() < within
        )

    @cached_property
    def approvals(self) -> list[Approval]:
        """Those that still stand. A new work item and `AUTHORIZED_ACTIONS: none` withdraw all before them."""
        steps: list[Approval | Withdrawal] = []
        for text in (text for text in self.texts if text.counts):
            if text.source == self.fold.renewed or (text.header and text.header.revokes_grants):
                steps.clear()
            steps += text.approvals
        return standing(steps, self.policy)


def discussion(repo: Repo, number: int) -> Iterator[Comment]:
    return in_order(repo.comments(number), repo.review_texts(number))


def in_order(comments: Iterable[Comment], reviews: Iterable[Comment]) -> Iterator[Comment]:
    """Reviews are sorted first, because GitHub lists them by when they were begun, not submitted."""

    def place(comment: Comment) -> tuple[object, ...]:
        return comment.created_at, comment.id

    yield from heapq.merge(comments, sorted(islice(reviews, MAX_COMMENTS + 1), key=place), key=place)


def assemble(
    repo: Repo,
    pull: Pull,
    comments: Iterable[Comment],
    policy: Policy,
    can_write: CanWrite,
    app_login: str | None = None,
    plans: Plans | None = None,
    seen: Seen | None = None,
) -> Thread:
    """With `plans` they bind under any policy, as they do for an agent. Without, only where they change the status."""
    policy, risk = applied(repo, pull, policy)
    # An ignored author copies other pull requests' descriptions, so its header is not about this one.
    parsed = parse("" if policy.ignores(pull.author) else pull.body, is_description=True)
    description = Text(Source(pull.url, pull.author), parsed.reading.header, parsed.reading.notes)
    described = Kept(parsed.reading.header, parsed.closes_in(pull.repository.name))
    read = islice(comments, MAX_COMMENTS + 1)
    comments = () if pull.comment_count > MAX_COMMENTS else tuple(read)
    if max(pull.comment_count, len(comments)) > MAX_COMMENTS:
        summaries = (comment for comment in comments or read if is_summary(comment, app_login)) if app_login else ()
        return Thread(
            pull, policy, risk, tuple(islice(summaries, 1)), (description,), too_long=True, described=described
        )

    def counts(comment: Comment) -> bool:
        author = comment.author
        return author is not None and (
            author == pull.author or policy.trusts(author) or can_write(author, comment.by_member)
        )

    texts = (description, *comment_texts(comments, policy, counts, app_login))
    thread = Thread(pull, policy, risk, comments, texts, described=described)
    if policy.ignores(pull.author):
        return thread
    is_teams = cache(lambda: is_insider(pull, policy, can_write))
    kept, binds = kept_in(comments), bool(plans) or policy.goes_by_turns
    if seen and (known := with_seen(repo, pull, comments, kept, seen)) != kept and is_teams():
        # A link alone is not kept for a pull request that has no summary.
        is_exempt = exemption_without_header(policy, risk, pull.branch, pull.author)
        kept = known if known.header or thread.fold.header or policy.goes_by_turns or not is_exempt else kept
    thread = _with_kept(thread, kept, plans or Plans(repo, can_write), is_teams, binds=binds)
    return replace(thread, default_id=pull.branch[:_LONGEST_ID]) if _lacks_id(thread) and is_teams() else thread


def _with_kept(thread: Thread, kept: Kept, plans: Plans, is_teams: Callable[[], bool], *, binds: bool) -> Thread:
    """Adds the plans, and what the description has lost. A link to a plan is lost until another takes its place."""
    pull, policy, described = thread.pull, thread.policy, thread.described
    lost, found = kept.missing_from(described), list[Linked]()
    if (binds or lost.closes) and is_teams():
        gone, found = plans.closed(pull, lost.closes, policy), plans.closed(pull, described.closes, policy)
        gone = gone if all(plan.number in kept.closes for plan in found) else []
        found = (gone + found or plans.claimed(pull, policy)) if binds else []
        lost = replace(lost, closes=tuple(plan.number for plan in gone if plan.number))
    else:
        lost = replace(lost, closes=())
    notes = [Topic.HEADER_LOST()] * bool(lost.header) + [Topic.LINK_LOST(number=number) for number in lost.closes]
    notes += [Topic.PLANS_UNREAD(error=str(plans.refusal))] * bool(plans.refusal)
    description, *others = thread.texts
    description = replace(description, header=lost.under(described).header, notes=(*notes, *description.notes))
    return replace(thread, texts=(description, *others), lost=lost, plans=tuple(found))


def _lacks_id(thread: Thread) -> bool:
    """Whether the policy gives it the branch's name instead."""
    if not thread.policy.default_id or thread.risk.high:
        return False
    if (header := thread.fold.header) is None:
        return not exemption_without_header(thread.policy, thread.risk, thread.pull.branch, thread.pull.author)
    return not (thread.fold.work_item or Field.WORK_ITEM_ID in header.problems)


def is_insider(pull: Pull, policy: Policy, can_write: CanWrite) -> bool:
    """Whether the team stands behind this pull request. A bot can open one only where it was installed."""
    author = pull.author
    if author is None:
        return not pull.from_fork
    is_installed_bot = not pull.from_fork and author.endswith("[bot]")
    return policy.trusts(author) or is_installed_bot or can_write(author, pull.by_member)
