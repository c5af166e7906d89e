"""The files that a team commits: the policy, and the marked blocks in AGENTS.md and CLAUDE.md."""

import re
from dataclasses import replace
from pathlib import Path

from bot.core.config.languages import ENGLISH, LANGUAGES
from bot.core.config.policy import POLICY_PATH
from bot.core.config.policy_file import LANGUAGE_LINE, policy_or_error
from bot.init.draft import Draft, File, refusal
from bot.language import tr
from bot.local.state import digest
from bot.render.policy import first_policy, in_language

INSTRUCTIONS = Path(__file__).with_name("instructions.md").read_text()  # in ASCII, which suits a file in any code page
_EARLIER_POLICIES = ("603daaa3a6fc6d4b", "30eaf079f246c0aa")  # their digests, in each language
_BEGIN = "<!-- handoff:begin (`handoff init` replaces this block) -->"
_END = "<!-- handoff:end -->"
_MARKER = re.compile(r"(?m)^<!-- handoff:(begin|end)\b.*?-->")


def put_policy(file: File, language: str | None) -> None:
    """Makes the policy if there is none. Of one that the team has edited, only the language is ever changed."""
    if file.text is None or (language and is_first_policy(file)):
        file.text = first_policy(language or ENGLISH)
    elif language and (before := policy_or_error(file.data)).language != language:
        line = f"language: {language}"
        if LANGUAGE_LINE.search(file.text):
            file.text = LANGUAGE_LINE.sub(line, file.text)
        else:
            file.text += f"{line}\n" if file.text[-1:] in "\n" else f"\n{line}\n"
        if policy_or_error(file.data) != replace(before, language=language):
            raise refusal(
                tr(
                    "{path} is laid out in a way that cannot be edited safely. Add `{line}` yourself.",
                    line=line,
                    path=file.path,
                )
            )


def is_first_policy(file: File) -> bool:
    return any(file.text == first_policy(language) for language in LANGUAGES)


def is_unedited(file: File) -> bool:
    """Whether the policy is as this release's `init` wrote it, or an earlier one's."""
    return is_first_policy(file) or digest(file.text or "") in _EARLIER_POLICIES


def teach(draft: Draft, root: Path, *, claude: bool) -> None:
    """Writes the blocks in the policy's language."""
    agents = draft.open(root / "AGENTS.md")
    block = in_language(INSTRUCTIONS, policy_or_error(draft.open(root / POLICY_PATH).data).language)
    if not (block.isascii() or agents.is_unicode):
        raise refusal(tr("{path} must be saved as UTF-8 to take a block in this language.", path=agents.path))
    _put_block(agents, block)
    if claude:
        memory = draft.open(root / "CLAUDE.md")
        if memory is not agents and not re.search(r"(?<!\S)@(\./)?AGENTS\.md(?!\S)", memory.text or ""):
            _put_block(memory, "@AGENTS.md\n")


def forget(draft: Draft, root: Path, *, claude: bool, everyone: bool) -> None:
    agents = draft.open(root / "AGENTS.md")
    if claude and (memory := draft.open(root / "CLAUDE.md")) is not agents:
        _remove_block(memory)
    if everyone:
        is_linked = draft.open(root / "CLAUDE.md") is agents and agents.text is not None
        _remove_block(agents)
        if is_linked:
            agents.text = agents.text or ""


def _put_block(file: File, body: str) -> None:
    block = f"{_BEGIN}\n{body}{_END}"
    if around := _around_block(file):
        file.text = block.join(around)
    elif file.text is None:
        file.text = f"{block}\n"
    else:  # The file ends as it did, with a line end or without, so that removing the block restores it.
        file.text += f"\n{block}\n" if file.text.endswith("\n") else f"\n\n{block}"


def _remove_block(file: File) -> None:
    if not (around := _around_block(file)):
        return
    before, after = around
    if not before and not after.strip():
        file.delete()
    elif not after:
        file.text = before.removesuffix("\n\n")
    else:
        file.text = (before[:-1] if before.endswith("\n\n") else before) + after.removeprefix("\n")


def _around_block(file: File) -> tuple[str, str] | None:
    """The text before the block and the text after it."""
    text = file.text or ""
    if not (markers := list(_MARKER.finditer(text))):
        return None
    if [marker[1] for marker in markers] != ["begin", "end"]:
        raise refusal(tr("{path} must have one `handoff:begin` line and then one `handoff:end` line.", path=file.path))
    return text[: markers[0].start()], text[markers[1].end() :]
