"""The workflow that runs Handoff as a GitHub Action.

Its first line holds a digest of the rest, by which any release can tell whether the team has edited it.
"""

import re
from pathlib import Path

from bot.core.header.syntax.characters import narrow, visible
from bot.init.draft import File, refusal
from bot.language import tr
from bot.local.state import digest

PATH = ".github/workflows/handoff.yml"
_FIRST_LINE = "# Written by `handoff init --action`, which keeps your edits. Digest: {}\n"
_USES = re.compile(r"(?m)(id: handoff\n +uses: )(\S+).*$")
_ACTION = re.compile(r"\w[\w-]*/[\w.-]+@(?!.*\.\.|REF$)\w[\w.+-]*(?:/[\w.+-]+)*", re.ASCII)
_SHORT_SHA = re.compile(r"@(?!\d+$)[0-9a-f]{7,39}$")

# GitHub's conditions have no variables and no patterns, only a search that ignores case. So each word repeats the text.
_TEXT = (
    "format('{0} {1}', github.event.comment.body || github.event.review.body || github.event.issue.body, "
    "github.event.changes.body.from)"
)
# A text starts a job if it has all the words of one entry. They are parts of keys, since anything may stand between.
_WORDS = (
    "andoff",  # a command, whatever the width of its first letters, or the marker of Handoff's own comment
    "work item",
    "head sha",
    "receipt",
    "authori",
    "prohibit",
    "forbidden action",
    "allowed action",
    "denied action",
    "banned action",
    "禁止",
    # These are no keys, but near enough to get a note.
    *("work_i", "_item", "current_h", "_sha", "_action", "executor", "作業 id", "作業 ｉｄ", "許可"),
    "ｏ",  # In full-width letters, each key and command has one of these two.
    "ｅ",
    "\u200b",  # an invisible space, which may split any word
)


def put(file: File, given: str) -> bool:
    """Returns False if the team has edited the workflow. Then only the Action that it names is changed."""
    action = _checked(given)
    is_fresh = not (file.text or "").strip() or is_unedited(file)
    if not is_fresh and not named_action(file):
        raise refusal(tr("{path} is another workflow, or has lost its `id: handoff` step. Rename it.", path=PATH))
    text = current() if is_fresh and (file.text is None or not is_current(file)) else file.text or ""
    file.text = _USES.sub(lambda found: found[0] if found[2] == action else found[1] + action, text, count=1)
    return is_fresh


def named_action(file: File) -> str | None:
    found = _USES.search(file.text or "")
    return found[2] if found else None


def is_unedited(file: File) -> bool:
    """Whether it is as some release wrote it. Naming another version of the Action is no edit."""
    text = file.text or ""
    return text == _stamped(text.partition("\n")[2])


def is_current(file: File) -> bool:
    return _without_action(file.text or "") == _without_action(current())


def current() -> str:
    lines = ("\n      && ".join(f"contains({_TEXT}, {_literal(word)})" for word in each.split(" ")) for each in _WORDS)
    return _stamped(Path(__file__).with_name("workflow.yml").read_text() + "".join(f"      || {x}\n" for x in lines))


def _literal(word: str) -> str:
    """In ASCII, so that an editor can neither hide it nor save it in another encoding."""
    return f"'{word}'" if word.isascii() else f"fromJSON('\"{word.encode('unicode_escape').decode()}\"')"


def _stamped(text: str) -> str:
    return _FIRST_LINE.format(digest(_without_action(text))) + text


def _without_action(text: str) -> str:
    return _USES.sub(r"\1", text, count=1)


def _checked(given: str) -> str:
    action = re.sub(r"^https://[^/]+/|\.git(?=@)", "", narrow(visible(given)).strip())
    if not _ACTION.fullmatch(action):
        raise refusal(
            tr(
                "`--action` must name your copy of Handoff's repository and a commit, tag or branch in it, "
                "as in `acme/handoff@main`."
            )
        )
    if _SHORT_SHA.search(action):
        raise refusal(tr("GitHub runs no Action from a short SHA. Give `--action` all 40 characters."))
    return action
