"""A clone's one cycle as a file in the state folder, beside the copies of those that ended."""

from pydantic import TypeAdapter

from bot.core.refusal import RefusalError
from bot.cycle.copies import files_of
from bot.cycle.model import Cycle
from bot.language import N_, tr
from bot.local.git import Git
from bot.local.state import StateFile, state_folder

_PIN_REF = "refs/handoff/cycle-pin"  # keeps git's garbage collection from pruning the pinned commit
_CYCLE = TypeAdapter(Cycle)


class StateFolder:
    def __init__(self, git: Git) -> None:
        self.git = git
        self.file = StateFile(state_folder(git.common_dir) / "cycle.json")
        self.locked = self.file.locked

    def load(self) -> Cycle | None:
        return self.file.load(_CYCLE.validate_python)

    def save(self, cycle: Cycle) -> None:
        if not cycle.started:
            self.git.run("update-ref", _PIN_REF, cycle.pin)
        self.file.save(_CYCLE.dump_python(cycle))

    def end(self, cycle: Cycle, outcome: str) -> str:
        folder = self.file.path.parent / "cycles" / f"{cycle.id}-{outcome}"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for name, content in files_of(cycle).items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
            self.git.maybe("update-ref", "-d", _PIN_REF)
            self.file.path.replace(folder / "cycle.json")
        except OSError as error:
            said = N_("No copy of the cycle could be kept in {folder} ({error}), so it is still open.")
            cause = tr(said, folder=folder, error=error.strerror)
            raise RefusalError("ERROR", cause, tr("Make that folder writable, then run this again.")) from None
        return str(folder)

    def about(self, copy: str) -> str:
        return tr("A copy of its work is in {folder}", folder=copy)

    def copies(self) -> list[str]:
        return []  # They are plain files.

    def copy(self, name: str) -> Cycle | None:
        return None
