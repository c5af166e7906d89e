"""How a command ends when it does not do what was asked. The hook loads this, so it imports nothing."""

EXIT_CODES = {
    "OK": 0,
    "EXEMPT": 0,
    "ERROR": 1,
    "BLOCKED_IDENTITY": 3,
    "BLOCKED_STALE_STATE": 4,
    "BLOCKED_AUTHORITY": 5,
    "UNVERIFIED": 6,
    "BLOCKED_PHASE": 7,
    "BLOCKED_COLLISION": 8,
}


class RefusalError(Exception):
    """`status` is a key of EXIT_CODES. `details` go into the JSON result."""

    def __init__(
        self, status: str, cause: str, next_step: str, *, mutation: str = "NOT_PERFORMED", **details: object
    ) -> None:
        super().__init__(f"{cause} {next_step}")
        self.status = status
        self.cause = cause
        self.next_step = next_step
        self.mutation = mutation  # PERFORMED or UNKNOWN when it failed after something was, or may have been, written
        self.details = details


class UnreadableError(Exception):
    """Live state or the policy could not be read, so the verdict is UNVERIFIED. The message says why."""
