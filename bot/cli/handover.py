"""The commands with which agents hand work over."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from bot.cli.output import json_option, refusals, session_option, show
from bot.core.refusal import RefusalError
from bot.local.session import session_id

if TYPE_CHECKING:
    from bot.agent.checkout import Checkout
    from bot.agent.handover import Outcome
    from bot.agent.sources.base import HeaderSource

Command = TypeVar("Command", bound=Callable[..., None])
header_option = click.option("--header", metavar="FILE", help="Read the header from FILE (- for standard input).")
expect_option = click.option("--expect", metavar="SHA", help="The commit that you were handed.")


def common_options(command: Command) -> Command:
    repository = click.option("--repo", metavar="OWNER/NAME", help="Default: GH_REPO, or the checkout's remote.")
    number = click.option("--pr", type=click.IntRange(1), metavar="N", help="Default: the branch's pull request.")
    return repository(number(session_option(json_option(command))))


@click.command()
@click.argument("work_item", metavar="[ID]", required=False)
@click.option("--predecessor", multiple=True, metavar="ID", help="The work item before this one. May be repeated.")
@click.option("--executor", metavar="NAME", help="Who takes the work.")
@click.option("--role", metavar="NAME", help="As what.")
@click.option("--allow", multiple=True, metavar="ACTIONS", help="What they may do, with commas or repeated.")
@common_options
def template(
    work_item: str | None,
    predecessor: tuple[str, ...],
    executor: str | None,
    role: str | None,
    allow: tuple[str, ...],
    repo: str | None,
    pr: int | None,
    session: str | None,
    as_json: bool,
) -> None:
    """Print a header filled from live git state. Without an ID, make one from the date and the branch.

    \b
    Example:
      handoff template refund-api --executor Codex --allow edit,commit,push | gh pr create --fill --body-file -
    """
    from bot.agent import handover
    from bot.agent.checkout import Checkout
    from bot.core.gate.question import question_for
    from bot.core.header.model import Field, Value

    fields: dict[Field, Value] = {
        Field.PREDECESSOR_WORK_ITEM: predecessor,
        Field.EXECUTOR: executor,
        Field.ROLE: role,
        Field.AUTHORIZED_ACTIONS: question_for(",".join(allow), None).actions,
    }
    with refusals(as_json, err=True):  # a refusal must not end up in the pull request that this is piped into
        outcome = handover.template(Checkout(repo, pr), work_item, fields)
    if outcome.details["warning"] and not as_json:
        click.echo(outcome.details["warning"], err=True)
    show(as_json, {"status": outcome.status, **outcome.details}, outcome.lines[0])


@click.command()
@click.argument("action", required=False)
@expect_option
@header_option
@common_options
def check(
    action: str | None,
    expect: str | None,
    header: str | None,
    repo: str | None,
    pr: int | None,
    session: str | None,
    as_json: bool,
) -> None:
    """Run the gate against the remote branch as it is now, and ask whether ACTION is allowed.

    \b
    Example:
      handoff check deploy --expect 3f9c2ab && ./deploy
    """
    from bot.agent import handover
    from bot.agent.checkout import Checkout
    from bot.core.gate.question import question_for

    checkout, session, ask = Checkout(repo, pr), session_id(session), question_for(action, expect)
    if action is not None and not ask.actions:
        raise click.UsageError("ACTION is empty. Name one, or leave it out.")
    with refusals(as_json):
        _print(as_json, handover.check(checkout, _work(checkout, header, session), session, ask))


@click.command()
@expect_option
@header_option
@common_options
def accept(
    expect: str | None, header: str | None, repo: str | None, pr: int | None, session: str | None, as_json: bool
) -> None:
    """Pass the gate, and pin the commit, work item, executor and role for this session.

    \b
    Example:
      handoff accept --expect 3f9c2ab
    """
    from bot.agent import handover
    from bot.agent.checkout import Checkout
    from bot.core.gate.question import question_for

    checkout, session = Checkout(repo, pr), session_id(session)
    with refusals(as_json):
        _print(
            as_json, handover.accept(checkout, _work(checkout, header, session), session, question_for(None, expect))
        )


@click.command()
@header_option
@common_options
def push(header: str | None, repo: str | None, pr: int | None, session: str | None, as_json: bool) -> None:
    """Push, unless anyone else has since you accepted, and bring the header up to date.

    \b
    Example:
      git commit -m "Add the tests" && handoff push
    """
    from bot.agent.checkout import Checkout
    from bot.agent.push import push, push_without_header

    checkout, who = Checkout(repo, pr), session_id(session)

    def has_pull_at(tip: str) -> bool:
        from bot.agent.sources.pull import find_pull

        return bool((work := find_pull(checkout)) and (work.pull.open or work.pull.head == tip))

    with refusals(as_json):
        named = header is not None or checkout.pull_number
        outcome = None if named else push_without_header(checkout, who, has_pull_at)
        _print(as_json, outcome or push(checkout, _work(checkout, header, who), who))


@click.command()
@click.argument("work_item", metavar="[ID]", required=False)
@common_options
def resume(work_item: str | None, repo: str | None, pr: int | None, session: str | None, as_json: bool) -> None:
    """Print a brief for the newest live pull request of a work item or its successors.

    \b
    Example:
      handoff resume refund-api
    """
    from bot.agent.checkout import Checkout
    from bot.agent.resume import resume
    from bot.render import escape, replies, terminal

    with refusals(as_json):
        brief = resume(Checkout(repo, pr), work_item)
    text = escape.undefused(replies.brief_text(brief))
    result = {"status": "OK", "verdict": brief.report.decision.verdict, **terminal.details(brief.report), "brief": text}
    show(as_json, result, text)


def _work(checkout: "Checkout", header: str | None, session: str) -> "HeaderSource":
    if header is None:
        from bot.agent.sources.pull import find_pull, no_pull

        if work := find_pull(checkout, session):
            return work
        raise no_pull(checkout)

    from bot.agent.sources.file import FileSource
    from bot.core.decoding import decode_text

    try:
        with click.open_file(header, "rb") as stream:
            data = stream.read(2**20)
        decode_text(data)
    except (OSError, ValueError) as error:
        reason = f"{error.strerror}." if isinstance(error, OSError) else str(error)
        raise RefusalError(
            "ERROR", f"Cannot read {header}: {reason}", "Give the text file that holds the header."
        ) from None
    return FileSource(checkout, None if header == "-" else Path(header), data)


def _print(as_json: bool, outcome: "Outcome") -> None:
    show(
        as_json,
        {"status": outcome.status, **outcome.details},
        "\n".join([f"STATUS = {outcome.status}", *outcome.lines]),
    )
