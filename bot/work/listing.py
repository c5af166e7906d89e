"""`list`: all work in flight, in one repository or several."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from datetime import UTC, datetime

from bot import clock
from bot.core.refusal import RefusalError, UnreadableError
from bot.core.turns import arrange
from bot.core.work import Item
from bot.github.errors import NotFoundError
from bot.github.repo import Repo
from bot.language import tr
from bot.pulls.overview import RECENT, OverviewReader, Progress
from bot.render.escape import printable
from bot.render.listing import Screen, labelled_listing, listing
from bot.render.outcome import FAILURES, Outcome
from bot.render.words import words
from bot.work.pull import not_found

OpenRepo = Callable[[str], Repo]  # takes OWNER/NAME, or "" for the caller's own


def list_work(
    open_repo: OpenRepo,
    repositories: Sequence[str] = (),
    *,
    ended: bool = False,
    screen: Screen | None = None,
    labelled: bool = False,
    progress: Progress = lambda done, more: None,
) -> Outcome:
    """Without a `screen` the text is plain. A repository that cannot be read makes the outcome UNVERIFIED."""
    now, overviews, notes, errors, failures = datetime.fromtimestamp(clock.now(), UTC), [], [], [], []
    names = list({name.casefold(): name for name in repositories}.values())
    for name in names or [""]:
        try:
            repo = open_repo(name)
            try:
                found = OverviewReader(repo, progress).read(now - RECENT if ended else None)
            except NotFoundError:
                raise not_found(repo.name) from None
        except FAILURES as error:
            if len(names) < 2:
                raise
            failure = Outcome.of_failure(error).details
            errors.append({"repository": name, "error": failure["error"], "next": failure["next"]})
            failures.append(unread(name, error))
            continue
        overviews.append(found)
        notes += [f"{name}: {words(note)}" if len(names) > 1 else words(note) for note in found.notes]
    hidden = {work.place for found in overviews for work in found.merged}
    claims = {place: claim for found in overviews for place, claim in found.claims.items()}
    works = arrange((work for found in overviews for work in (*found.works, *found.merged)), now, claims)
    if not ended:
        works = [work for work in works if work.open]
    hidden |= {work.place for work in works if work.is_plan and not work.open and work.item.updated_at < now - RECENT}
    works = [work for work in works if work.place not in hidden]
    details = {
        "items": [_as_json(work.item) for work in works],
        "notes": notes,
        "errors": errors,
    }
    text = labelled_listing(works, now) if labelled else listing(works, now, screen)
    return Outcome("UNVERIFIED" if errors else "OK", text, details, remarks=(*notes, *failures))


def unread(repository: str, error: RefusalError | UnreadableError | OSError) -> str:
    said = Outcome.of_failure(error).details
    return printable(
        tr("{name} could not be read. {cause} {step}", name=repository, cause=said["error"], step=said["next"])
    )


def _as_json(item: Item) -> dict[str, object]:
    return asdict(item) | {"created_at": item.created_at.isoformat(), "updated_at": item.updated_at.isoformat()}
