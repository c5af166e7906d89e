"""Where a repository's one cycle is kept, and the copies of those that ended."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from pydantic import TypeAdapter

from bot.core.refusal import RefusalError
from bot.cycle import trees
from bot.cycle.model import Cycle, Phase, next_step
from bot.language import tr
from bot.local.git import Git
from bot.local.remote import Remote, remote_names
from bot.local.state import StateFile, state_folder

PIN_REF = "refs/handoff/cycle-pin"  # keeps git's garbage collection from pruning the pinned commit
_CYCLE = TypeAdapter(Cycle)


class Store:
    def __init__(self, git: Git) -> None:
        self.git = git
        self.file = StateFile(state_folder(git.common_dir) / "cycle.json")

    @classmethod
    @contextmanager
    def locked(cls, folder: Path) -> Iterator["Store"]:
        store = cls(Git.require(folder))
        with store.file.locked():
            yield store

    def load(self) -> Cycle | None:
        return self.file.load(_CYCLE.validate_python)

    def require(self, step: str, *phases: Phase) -> Cycle:
        cycle = self.load()
        if cycle is None or cycle.phase not in phases:
            raise out_of_order(step, cycle)
        return cycle

    def save(self, cycle: Cycle) -> None:
        self.file.save(_CYCLE.dump_python(cycle))

    def remote(self, cycle: Cycle) -> Remote:
        """Returns the remote that `prepare` used, whichever worktree or branch this command runs in."""
        if cycle.remote not in remote_names(self.git) and ":" not in cycle.remote:
            cause = tr(
                "This cycle uses the remote `{remote}`, which the repository no longer has.", remote=cycle.remote
            )
            raise RefusalError("ERROR", cause, tr("Add it again: git remote add {remote} URL", remote=cycle.remote))
        return Remote(self.git, cycle.remote)

    def pinned_tree(self, cycle: Cycle) -> dict[str, trees.Entry]:
        if not self.git.commit(cycle.pin):  # the repository was cloned again after `prepare`
            self.remote(cycle).fetch(cycle.pin)
        return trees.listing(self.git, cycle.pin)

    def end(self, cycle: Cycle, outcome: str) -> Path:
        """Copies the cycle's work to a folder, ends the cycle, and returns that folder."""
        folder = self.file.path.parent / "cycles" / f"{cycle.id}-{outcome}"
        files = {f"staged/{change.path}": change.after for change in cycle.changes}
        files |= {f"unstaged/{number}/{change.path}": change.after for number, change in enumerate(cycle.unstaged, 1)}
        texts = {f"submissions/{_file_name(name)}.md": text for name, text in cycle.submissions.items()}
        for number, output in enumerate(cycle.replaced, 1):
            texts[f"replaced/{number}/{_file_name(output.name)}.md"] = output.text
        texts["turns.md"] = "\n".join(f"## {turn.name}\n\n{turn.text.rstrip()}\n" for turn in cycle.turns)
        texts["corrections.md"] = "\n\n".join(cycle.corrections)
        texts["omitted.md"] = "\n\n".join(cycle.staged.omitted if cycle.staged else ())
        files |= {name: text.encode(errors="backslashreplace") for name, text in texts.items() if text}
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for name, content in files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
            self.git.maybe("update-ref", "-d", PIN_REF)
            self.file.path.replace(folder / "cycle.json")
        except OSError as error:
            cause = tr(
                "No copy of the cycle could be kept in {folder} ({error}), so it is still open.",
                folder=folder,
                error=error.strerror,
            )
            raise RefusalError("ERROR", cause, tr("Make that folder writable, then run this again.")) from None
        return folder


def out_of_order(step: str, cycle: Cycle | None) -> RefusalError:
    phase = cycle.phase if cycle else Phase.IDLE
    if cycle:
        cause = tr("`{step}` is out of order: the cycle is {phase}.", step=step, phase=phase)
    else:
        cause = tr("`{step}` is out of order: no cycle is open.", step=step)
    advice = next_step(cycle)
    if step == "apply" and cycle:
        cause += " " + tr("It needs `stage` first.")
    if step == "prepare":
        cause += " " + tr("Its work has not been applied.")
        advice = tr(
            "Finish it with `apply`, or drop it with `handoff cycle discard`. Its next step: {step}", step=advice
        )
    return RefusalError("BLOCKED_PHASE", cause, advice, phase=phase)


def _file_name(name: str) -> str:
    return "".join(letter if letter.isalnum() else quote(letter, safe="") for letter in name)
