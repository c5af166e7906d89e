"""`start`: from a plan to a branch of one's own. Each step can be run again, so a crash is mended by repeating it."""

from collections.abc import Callable
from dataclasses import replace

from bot import clock
from bot.checkout.checkout import Checkout
from bot.checkout.claiming import branch_name, choose_branch, claim_start, current_branch, taken
from bot.checkout.counting import counted
from bot.checkout.pins import Pins, pin_of
from bot.checkout.plans import StartedFile, starting
from bot.checkout.sources.file import FileSource
from bot.checkout.sources.plan import judge_plan, read_issue_plan
from bot.checkout.sources.search import candidates
from bot.checkout.switching import require_clean, require_solitude, switch
from bot.core.claims import Started
from bot.core.gate.question import Question
from bot.core.gate.report import Report
from bot.core.header.fold import SHA, Fold, Patch, Source, fold, names_head
from bot.core.header.model import Field, Header
from bot.core.header.writer import write_header
from bot.core.model import Pull
from bot.core.names import id_key, read_sha, sha_matches
from bot.core.refusal import RefusalError
from bot.language import tr
from bot.local.git import Git
from bot.local.remote import Remote, remote_names
from bot.render import terminal
from bot.render.escape import printable
from bot.render.outcome import Outcome, UsageError
from bot.work.gate import refusal
from bot.work.plan import without_live_fields
from bot.work.resume import open_search

_MOST_NAMED = 5
Peers = Callable[[Git, str], list[str]]  # names the sessions other than this one that are live in a working tree


@counted
def start(
    checkout: Checkout, peers: Peers, issue: int | None = None, again: bool = False, here: bool = False
) -> Outcome:
    """The plan is in the issue, or in the checkout's `header`. Raises UsageError unless there is exactly one."""
    if (issue is None) == (checkout.header is None):
        raise UsageError(tr("Give the plan with either `--issue N` or `--header FILE`."))
    plan, is_open = _read(checkout, issue)
    # In a fork's clone, work starts from the repository that it will be merged into.
    source = Remote(checkout.git, "upstream") if "upstream" in remote_names(checkout.git) else checkout.remote
    header, heads = plan.header or Header(), source.heads()
    if heads.default_tip is None:
        raise RefusalError("ERROR", tr("The remote has no default branch to start from."), tr("Push a first commit."))
    source.fetch(heads.default_tip)
    key, notes = id_key(header.text(Field.WORK_ITEM_ID) or ""), []
    with starting(checkout):
        name = branch_name(checkout, header, heads)
        if here:
            branch, own, held = current_branch(checkout, key, name, heads, again)
        else:
            branch, own, held = choose_branch(checkout, key, name, again)
        base, under = (own.base, None) if own else _base(checkout, source, header, heads.default_tip)
        if here and not own:
            base = held.tip or checkout.git.maybe("merge-base", base, "HEAD") or base
        report = judge_plan(checkout, heads, without_live_fields(plan), branch, base, Question(asked=True))
        if not report.decision.verdict.passes:
            raise refusal(report, tr("Stop, and tell the user that the plan needs correcting."))
        if not again:
            _require_not_ended(header, is_open)
        if not (own or again):
            notes = _require_not_begun(checkout, header, base)
        if not here and (own is None or checkout.local_branch != branch):
            require_solitude(checkout, branch, peers(checkout.git, checkout.session))
            require_clean(checkout, branch, base, is_own=own is not None)
        repository, written = checkout.repositories[0] if issue else None, write_header(header)
        new = Started(branch, key, written, issue, repository, checkout.session, base, "", clock.now(), again=again)
        own = own or claim_start(checkout, new, held)
        if not here:
            switch(checkout, own)
        checkout.remote.track(branch)
        if not own.finished:
            Pins(replace(checkout, header=None), branch).save(pin_of(report))
        StartedFile(checkout, branch).save(replace(own, header=written, finished=True))
    if not own.claim:
        notes.append(
            tr(
                "Note: the remote takes only branches, so this branch is the whole claim. "
                "Others cannot see which plan it is for until it has a pull request."
            )
        )
    if under:
        stacked = tr(
            "Note: this builds on #{number}, so open its pull request against `{branch}`.",
            number=under.number,
            branch=under.branch,
        )
        notes.append(printable(stacked))
    details = terminal.details(report) | {"issue": issue, "session": checkout.session}
    return Outcome.of("OK", [*_lines(checkout, report), *notes], details)


def _read(checkout: Checkout, issue: int | None) -> tuple[Fold, bool]:
    """The plan, and whether its issue is open."""
    if checkout.header is not None:
        header = FileSource.open(checkout, checkout.header).header
        return fold([Patch(Source(""), header)]), True
    found, plan = read_issue_plan(next(candidates(checkout)), issue or 0)
    return plan, found.open


def _base(checkout: Checkout, source: Remote, header: Header, tip: str) -> tuple[str, Pull | None]:
    """The plan's `BASE_SHA`, and the open pull request that it is a commit of. Otherwise the default branch's tip."""
    git, stated = checkout.git, header.text(Field.BASE_SHA)
    if not (stated and read_sha(stated) and checkout.repositories) or git.is_ancestor(stated, tip):
        return tip, None
    pulls = [pull for pull in next(candidates(checkout)).pulls_with(stated) if pull.open]
    for pull in sorted(pulls, key=lambda pull: (not sha_matches(stated, pull.head), pull.number)):
        source.fetch(pull.head)
        if (base := git.commit(stated)) and git.is_ancestor(base, pull.head):
            return base, pull
    return tip, None


def _require_not_ended(header: Header, is_open: bool) -> None:
    if not is_open or header.text(Field.TERMINAL_RECEIPT):
        cause = tr("This plan has ended: its issue is closed, or it has a receipt.")
        step = tr("Stop, and tell the user. Only they can ask for `--again`.")
        raise RefusalError("BLOCKED_STALE_STATE", cause, step)


def _require_not_begun(checkout: Checkout, header: Header, base: str) -> list[str]:
    """Returns a note if an earlier pull request was on this work."""
    work_item = header.text(Field.WORK_ITEM_ID) or ""
    member = open_search(next(candidates(checkout))).on_item(work_item) if checkout.repositories else None
    if member and member.insider and member.open:
        raise taken(tr("#{number} is already open on `{item}`.", number=member.number, item=printable(work_item)))
    if header.text(SHA) and not names_head(header, base):
        cause = tr(
            "The header names a commit other than the default branch's tip, so it is no plan but work under way."
        )
        step = tr("Stop, and tell the user. A plan has no `CURRENT_HEAD_SHA`.")
        raise RefusalError("BLOCKED_STALE_STATE", cause, step)
    if not (member and member.insider):
        return []
    return [
        tr("Note: #{number} was on this ID, and has ended. Read it before you repeat its work.", number=member.number)
    ]


def _lines(checkout: Checkout, report: Report) -> list[str]:
    header, location = report.case.header, report.case.location
    work = header.text(Field.WORK_ITEM_ID)
    lines = [tr("Started {work} on {branch}, at {head}.", work=work, branch=location.branch, head=location.head[:7])]
    shown = (Field.AUTHORIZED_ACTIONS, Field.PROHIBITED_ACTIONS, Field.NEXT_ACTION, Field.COMPLETION_CRITERIA)
    lines += [f"{name}: {header.text(name)}" for name in shown if header.text(name)]
    folders = ("--directory", "--no-empty-directory")
    listing = checkout.git.text("ls-files", "-z", "--others", "--exclude-standard", *folders)
    if untracked := listing.split("\0")[:-1]:
        names = ", ".join(untracked[:_MOST_NAMED]) + ", …" * (len(untracked) > _MOST_NAMED)
        lines.append(
            tr("Note: these untracked files stay in the folder, and are not part of this work: {names}", names=names)
        )
    if "push" in report.permissions.may:
        lines.append(tr("Push with `handoff push`, and open the pull request with the header from `handoff template`."))
    else:
        lines.append(tr("Note: the plan does not grant `push`, so `handoff push` will refuse."))
    return [*map(printable, lines), *terminal.notes(report)]
