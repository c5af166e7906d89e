"""Messages as values: what happened, and its arguments. `bot/render/catalogue.py` has the words for each."""

from dataclasses import dataclass
from enum import Enum, auto


class Topic(Enum):
    """Calling a topic makes a message: `Topic.STALE(stated="3f9c2ab", head="8d41e07")`. Topics are never stored."""

    # Why a verdict passes.
    MATCHES = auto()
    EXEMPT_AUTHOR = auto()
    EXEMPT_LOW_RISK = auto()
    EXEMPT_BY_POLICY = auto()
    MATCHES_SAME_CHANGE = auto()
    MATCHES_DESPITE_WORK = auto()

    # What the gate finds.
    UNVERIFIED = auto()
    BAD_VALUE = auto()
    NO_HEADER = auto()
    NO_ID = auto()
    ID_CONFLICT = auto()
    WRONG_PLACE = auto()
    HIGH_RISK = auto()
    UNKNOWN_RISK = auto()
    NOT_EXPECTED = auto()
    EXPECTED_NO_SHA = auto()
    ENDED = auto()
    PIN_MOVED = auto()
    HANDED_ON = auto()
    STALE = auto()
    NO_SHA = auto()
    OVER_ROLE = auto()
    UNLISTED_ROLE = auto()
    NO_ROLE = auto()
    PROHIBITED = auto()
    NOT_GRANTED = auto()
    HEAD_NOT_NAMED = auto()
    HANDED_OVER = auto()
    NOT_EXECUTOR = auto()
    NEEDS_APPROVAL = auto()
    NEEDS_CHECKS = auto()
    CHECKS_UNKNOWN = auto()
    CHECKOUT_ELSEWHERE = auto()
    CHECKOUT_NOT_AT_BASE = auto()
    CHECKOUT_CHANGED = auto()
    MERGE_NOT_IN_BASE = auto()

    # Parts of those findings.
    EMPTY = auto()
    NONE = auto()
    CHECK_WITH_RESULT = auto()
    FULL_SHA = auto()
    FILES_UNLISTED = auto()
    PATH_IN_TIER = auto()
    PATH_IN_NO_TIER = auto()
    TOO_MANY_COMMENTS = auto()
    POLICY_INVALID = auto()
    REPAIR_POLICY = auto()
    NO_APPROVERS = auto()
    CHECKS_NEED_PULL = auto()

    # Values that cannot be read.
    GIVEN_TWICE = auto()
    LIST_TOO_LONG = auto()
    ID_TOO_LONG = auto()
    NOT_A_SHA = auto()

    # Notes on how a text was read.
    TEXT_TOO_LONG = auto()
    LATER_HEADER = auto()
    HEADER_UNDER_QUOTE = auto()
    HEADER_IN_QUOTE = auto()
    HEADER_IN_COMMENT = auto()
    HEADER_IN_CODE = auto()
    PROSE_KEY = auto()
    REPORTED_KEY = auto()
    PROPOSED_KEY = auto()
    SYNC_MID_LINE = auto()
    UNCLEAR_GRANT = auto()
    UNCLEAR_PROHIBITION = auto()
    LONE_EXECUTOR = auto()
    ID_ONLY_MENTIONED = auto()
    UNKNOWN_FIELD = auto()
    WIDE_TABLE = auto()
    COMMAND_PATCHES = auto()
    IGNORED_AUTHOR = auto()
    IGNORED_DELETED_AUTHOR = auto()

    # Notes on the work.
    BLOCKERS = auto()
    BASE_MOVED = auto()
    NOT_CARRIED_OVER = auto()
    NOTHING_GRANTED = auto()
    NOT_ON_REMOTE = auto()
    IGNORED_BOT = auto()
    ACCESS_ASSUMED = auto()

    # Remarks on what came since, and on an answer.
    FROM_BASE = auto()
    SAME_CHANGE = auto()
    COULD_PASS = auto()
    CHECKS_FAILED = auto()
    NO_SHA_GIVEN = auto()
    NO_CHECKOUT = auto()

    # Why an approval does not count.
    NOT_AN_APPROVER = auto()
    APPROVAL_IN_REVIEW = auto()
    APPROVAL_THROUGH_APP = auto()
    APPROVAL_EDITED = auto()
    APPROVAL_UNREADABLE = auto()
    APPROVAL_ELSEWHERE = auto()
    APPROVED_UNKNOWN = auto()

    # Notes on lineage.
    UNKNOWN_ITEM = auto()
    MISTYPED_ITEM = auto()
    RIVAL = auto()
    LINK_CYCLE = auto()
    NO_RECEIPT = auto()
    READ_FEW_COMMENTS = auto()
    READ_FEW_PULLS = auto()

    # Notes on a list of work.
    LIST_CUT_SHORT = auto()
    ENDED_CUT_SHORT = auto()
    EXEMPT_NOT_SHOWN = auto()
    ISSUE_COMMENTS_UNREAD = auto()
    CI_PARTLY_READ = auto()

    # Gaps in the evidence and in the reading list.
    NO_WORKFLOW_RUNS = auto()
    NO_CHECK_RUNS = auto()
    NO_STATUSES = auto()
    NO_PROTECTION = auto()
    NO_RULESETS = auto()
    NO_REVIEWS = auto()
    SHORT_BRIEF = auto()
    CONTEXT_INVALID = auto()
    CONTEXT_NAMES_NOTHING = auto()
    CONTEXT_INCOMPLETE = auto()

    # Files that cannot be read.
    NOT_TEXT = auto()
    AT_LINE = auto()
    YAML_TOO_LONG = auto()
    YAML_NOT_TEXT = auto()
    YAML_CONTROL_CHARACTER = auto()
    YAML_NEEDS_QUOTES = auto()
    YAML_TOO_DEEP = auto()
    YAML_REPEATED_KEY = auto()
    YAML_BAD_INDENT = auto()
    YAML_UNQUOTED = auto()
    YAML_INVALID = auto()
    YAML_MISTYPED_KEY = auto()
    YAML_UNKNOWN_KEY = auto()
    YAML_NOT_A_MAPPING = auto()
    YAML_BAD_VALUE = auto()
    YAML_BAD_PATTERN = auto()
    MUST_BE_ONE_OF = auto()
    MUST_BE_TEXT = auto()
    MUST_BE_LIST = auto()
    MUST_BE_BOOLEAN = auto()
    THE_FILE = auto()

    def __call__(self, **arguments: object) -> "Message":
        return Message(self, tuple(sorted(arguments.items())))


@dataclass(frozen=True)
class Message:
    """An argument is a text, a number, another message, or a tuple of these that is shown as a list."""

    topic: Topic
    arguments: tuple[tuple[str, object], ...]


class MessageError(ValueError):
    """Input that cannot be used. `bot.render.words` puts it into words."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message
