"""Messages as values: what happened, and its arguments. `bot.render.words` translates them and fills them in."""

from dataclasses import dataclass
from enum import Enum, unique


@unique
class Topic(Enum):
    """Calling a topic makes a message: `Topic.STALE(stated="3f9c2ab", head="8d41e07")`. Topics are never stored.

    A topic's value is its English text, in which backticks mark names and values. Each text is also a key of the
    gettext catalogue, so run `make messages` after a change.
    """

    # Why a verdict passes.
    MATCHES = "the header matches {head} ({work_item})"
    UNDER_WAY = "the work is under way ({work_item})"
    EXEMPT_AUTHOR = "{author} needs no handoff header"
    EXEMPT_LOW_RISK = "low-risk changes need no handoff header"
    EXEMPT_MERGED = "what was merged without a handoff header needs none now"
    EXEMPT_BY_POLICY = "the policy asks for no handoff header here"
    MATCHES_SAME_CHANGE = "the same change as {stated} in the header ({work_item})"
    MATCHES_DESPITE_WORK = "new work since {stated} in the header, commits: {count} ({work_item})"

    # What the gate finds.
    UNVERIFIED = "{reason} {advice}"
    BAD_VALUE = "{problem}"
    NO_HEADER = "There is no handoff header, so no `WORK_ITEM_ID` says which job this is."
    NO_ID = "The header has no `WORK_ITEM_ID` to say which job this is."
    ID_CONFLICT = (
        "A comment is about `{stated}`, but the work here is `{work_item}`. Edit or delete that comment, or confirm "
        "the ID. To move on to new work, name the old ID as `PREDECESSOR_WORK_ITEM` in that comment."
    )
    WRONG_PLACE = "`{field}` is `{stated}`, but this is `{live}`. Was the header meant for other work?"
    HIGH_RISK = "The risk is high ({reason}), so the header also needs {needs}."
    UNKNOWN_RISK = "The risk is UNKNOWN, which counts as high ({reason}), so the header also needs {needs}."
    NOT_EXPECTED = "You were handed `{stated}`, but the head is `{head}`. Read what changed before you go on."
    EXPECTED_NO_SHA = "`{stated}` is not a SHA. Give 7 or more hex digits of the commit that you were handed."
    ENDED = "The pull request is {ending}. Carry on in a new one, from a new branch."
    PIN_MOVED = "This session accepted `{pinned}`, but the head is `{head}`."
    HANDED_ON = "This session accepted the work with `{field}` `{accepted}`, but it is now `{now}`."
    STALE = "`CURRENT_HEAD_SHA` is `{stated}`, but the head is `{head}`."
    REWRITTEN = "History was rewritten or rewound, from `{stated}` to `{head}`, which the header does not allow."
    PUSHED_OUT_OF_TURN = (
        "The head moved from `{stated}` to `{head}` while the work was with {holder}, who may not push."
    )
    PUSHED_AFTER_RECEIPT = "The head moved from `{stated}` to `{head}` after the work was finished."
    NO_SHA = "The header has no `CURRENT_HEAD_SHA` to say which commit was handed over."
    NOBODY_MAY_PUSH = "The header does not allow `push`, so it must name a commit, and it has no `CURRENT_HEAD_SHA`."
    OVER_ROLE = "The policy does not let the role `{role}` have `{actions}`."
    UNLISTED_ROLE = "The policy lists no role `{role}`, so it cannot grant `{actions}`. The roles are: {roles}."
    NO_ROLE = "The header has no `ROLE`, so it cannot grant `{actions}`. The roles are: {roles}."
    PROHIBITED = "`{action}` is in `PROHIBITED_ACTIONS`. Ask whoever handed the work over to change that."
    NOT_GRANTED = (
        "`{action}` is not in `AUTHORIZED_ACTIONS` ({grants}). Ask whoever handed the work over to change that."
    )
    LIMITED = (
        "`AUTHORIZED_ACTIONS` does not grant `{action}` outright: it says `{items}`. "
        "Ask whoever handed the work over to change that."
    )
    HEAD_NOT_NAMED = (
        "`CURRENT_HEAD_SHA` is `{stated}`, but the head is `{head}`. "
        "Read what came since. The header needs no sync, but you must name the head to go on."
    )
    HANDED_OVER = "The work has been handed to `{executor}` since this session took it up."
    CHANGED_HANDS = "The work has changed hands since this session took it up."
    NOT_EXECUTOR = "You asked as `{claimed}`, but the executor is `{executor}`. Stop, and tell the user."
    NEEDS_APPROVAL = "`{action}` needs an approval at `{head}`, which is for a person to give: {approvers}."
    NEEDS_CHECKS = "`{action}` needs the checks to pass first: {checks}."
    NO_CHECK_REPORTED = "`{action}` needs the checks to pass first, and none has reported on this commit."
    CHECKS_UNKNOWN = "`{action}` needs the checks to pass first. {gap}"
    CHECKOUT_ELSEWHERE = "This checkout is at `{local}`, but the commit that was judged is `{head}`."
    CHECKOUT_NOT_AT_BASE = "This checkout is at `{local}`, but the work is merged and `{base}` is at `{tip}`."
    CHECKOUT_CHANGED = "This checkout has uncommitted changes to tracked files, which nobody has judged."
    MERGE_NOT_IN_BASE = "The pull request is merged, but `{base}` no longer contains the merge."

    # Parts of those findings.
    NO_APPROVERS = "nobody yet, since the policy lists no `approvers`"
    CHECKS_NEED_PULL = "They can be read only for a pull request, so leave out `--header`."
    THE_EXECUTOR = "its executor"
    EMPTY = "empty"
    NONE = "none"
    CHECK_WITH_RESULT = "`{name}` ({result})"
    FULL_SHA = "the full CURRENT_HEAD_SHA"
    FILES_UNLISTED = "GitHub did not list all changed files"
    PATH_IN_TIER = "`{path}` is in that tier"
    PATH_IN_NO_TIER = "`{path}` is in no tier"
    TOO_MANY_COMMENTS = "over {limit:,} comments are too many to read; continue in a new PR"
    POLICY_INVALID = "`{path}` {error}"
    REPAIR_POLICY = "Correct it in a pull request, which this will not block."

    # Values that cannot be read.
    GIVEN_TWICE = (
        "`{field}` is given twice, as {first} on line {first_line} and as {second} on line {second_line}; "
        "delete one of the two lines."
    )
    LIST_TOO_LONG = "`{field}` is over {limit:,} characters long; list only what matters."
    ID_TOO_LONG = "`{field}` is {value}, which is over {limit} characters long; use a shorter ID."
    NOT_A_SHA = (
        "`{field}` is {value}, which is not one commit SHA; "
        "give a single SHA of 7 or more hex digits, as `git rev-parse` prints it."
    )

    LOST_UNREADABLE = "`{field}` could not be read in the header that the description has lost; state it again."

    # Notes on how a text was read.
    TEXT_TOO_LONG = "The text is over {limit:,} bytes long, so it was not read; shorten it."
    LATER_HEADER = (
        "A later header on line {line} was not read, because only the first in a text counts; "
        "join the two, or post it as a comment of its own."
    )
    HEADER_UNDER_QUOTE = (
        "The header on line {line} is part of the quote above it, so it was not read; put a blank line after the quote."
    )
    HEADER_IN_QUOTE = (
        "The header on line {line} is in a quote, so it was not read; "
        "if it should count, write it outside the quote: without `>`, and above any quoted mail."
    )
    HEADER_IN_COMMENT = (
        "The header on line {line} is in an HTML comment, so it was not read; "
        "if it should count, move it out of `<!-- -->`."
    )
    HEADER_IN_CODE = (
        "The header on line {line} is in a block of source code, so it was not read; "
        "if it should count, mark the block as `text`."
    )
    PROSE_KEY = (
        "{key} on line {line} reads as part of a report, so it changed nothing; "
        "if it should count, write `{field}`, or add `WORK_ITEM_ID`."
    )
    REPORTED_KEY = (
        "{key} on line {line} reads as code, data or the result of a check, so it changed nothing; "
        "a header has plain lines like `{field}: value`."
    )
    PROPOSED_KEY = (
        "{key} on line {line} reads as a request to someone else, so it changed nothing; "
        "whoever decides on `{field}` can post it without that sentence."
    )
    SYNC_MID_LINE = (
        "The `/handoff sync` on line {line} did nothing, because it does not start the line; "
        "once you have read what changed, send it on a line of its own, without backticks."
    )
    UNCLEAR_GRANT = (
        "No known action is granted by `{items}` in `AUTHORIZED_ACTIONS`. "
        "Name each granted action alone, and put a `;` before one that has a condition."
    )
    CONDITIONAL_GRANT = "No known action is granted by `{items}` in `AUTHORIZED_ACTIONS`: conditions are not checked."
    NARROWER_GRANT = "`{items}` in `AUTHORIZED_ACTIONS` is granted as written, and not as a known action."
    SCOPED_EDIT = "`edit` is granted as `{items}`. Handoff does not check files, so keep to that scope yourself."
    UNCLEAR_PROHIBITION = "`{item}` in `PROHIBITED_ACTIONS` is read as prohibiting `{actions}` in every case."
    LONE_EXECUTOR = "`EXECUTOR` on line {line} was not read, because it is in no header; add `WORK_ITEM_ID`."
    ID_ONLY_MENTIONED = "Line {line} names `WORK_ITEM_ID` without giving it; write `WORK_ITEM_ID: ID` on its own line."
    UNKNOWN_FIELD = "{key} on line {line} is not a field, so it was not read; did you mean `{field}`?"
    WIDE_TABLE = "`{field}` on line {line} was not read; a table needs exactly two columns, field and value."
    COMMAND_PATCHES = "`/handoff {command}` patches {fields} when this text is a comment on a pull request."
    IGNORED_AUTHOR = "A header from `{author}`, who has no write access here, was ignored."
    IGNORED_DELETED_AUTHOR = "A header from a deleted user was ignored."

    # Notes on the work.
    BLOCKERS = "`BLOCKERS`: {blockers}"
    NOT_CARRIED_OVER = "`{field}` did not carry over from `{item}`: {value}"
    NOTHING_GRANTED = "The handover granted nothing, so the executor may only read and comment."
    BASE_MOVED = "The base branch has moved from `BASE_SHA` `{sha}`."
    HEADER_LOST = "The description has lost its header, so the last one that it had still holds."
    LINK_LOST = "The description has lost its link to the plan `#{number}`, which still holds."
    PLAN_NAMES_COMMIT = (
        "A plan has no `CURRENT_HEAD_SHA`. `handoff start` refuses it, unless that is the default branch's tip."
    )
    PLANS_UNREAD = "This token cannot read issues ({error}), so no plan was checked."
    APPROVED = "`{actions}` was approved by {by} at `{sha}`."
    APPROVED_EARLIER = "`{actions}` was approved by {by} at an earlier commit, `{sha}`. That does not hold at the head."
    APPROVED_BEFORE_BASE = "`{actions}` was approved by {by} at `{sha}`, but that ended when the base was changed."
    NO_REMOTE = "There is no remote, so this was judged against the checkout. What others have pushed is not seen."
    NOT_ON_REMOTE = "The branch is not on the remote yet."
    IGNORED_BOT = (
        "A header from `{author}` was ignored. To make it count, add that name to `trusted_authors` in `{path}`."
    )
    ACCESS_ASSUMED = (
        "GitHub does not tell this token who has write access, so it was assumed for these members: {logins}."
    )

    # Remarks on what came since, and on an answer.
    FROM_BASE = "Commits that came from the base branch: {count}."
    SAME_CHANGE = "The pull request's own change is the same at both commits."
    COULD_PASS = "With `fail_on_stale: new-work` in `{path}`, that would need no sync."
    CHECKS_FAILED = "Required checks have failed: {checks}."
    NO_SHA_GIVEN = "No SHA was given, so it was not checked that the head is still the commit that you were handed."
    NO_CHECKOUT = "This folder is not a checkout, so it was not checked what would be deployed."

    # Why an approval does not count.
    NOT_AN_APPROVER = "The approval from `{author}` does not count: `approvers` in `{path}` lacks that name."
    APPROVAL_IN_REVIEW = "An approval in a review does not count. Send it as a plain comment."
    APPROVAL_THROUGH_APP = "An approval that was sent through an App does not count. Type it on GitHub."
    APPROVAL_EDITED = "An approval in an edited comment does not count. Send it as a new comment."
    APPROVAL_UNREADABLE = "An unclear approval does not count. Write `/handoff approve ACTION SHA`, and nothing more."
    APPROVED_UNKNOWN = "`{action}` is not a known action. It was approved only under exactly that name."
    APPROVAL_BEFORE_BASE = "The base was changed just then, which ends an approval. Send it again."
    APPROVAL_ELSEWHERE = "The approval is for `{stated}`, so it does not hold at the head, `{head}`."

    # Why `allow` or `back` did not do what was meant.
    STILL_PROHIBITED = (
        "`{actions}` is in `PROHIBITED_ACTIONS`, which `allow` does not lift. Use `/handoff set` for that."
    )
    ALLOWED_UNKNOWN = "`{action}` is not a known action. It was allowed only under exactly that name."
    NOBODY_TO_GO_BACK_TO = (
        "Nothing was changed, since nobody could push before. Use `/handoff allow push`, or `/handoff to EXECUTOR`."
    )

    # Notes on lineage.
    UNKNOWN_ITEM = "`{item}` was not found on any pull request."
    MISTYPED_ITEM = "`{item}` was not found on any pull request. Did you mean `{near}`?"
    RIVAL = (
        "`#{number}` is open on the same work item with another executor, `{executor}`. "
        "The later one, `#{later}`, should stand down."
    )
    LINK_CYCLE = "The links form a cycle: {cycle}."
    NO_RECEIPT = "This was closed without a `TERMINAL_RECEIPT`. Leave one with `/handoff finish` and what was done."
    READ_FEW_COMMENTS = "The search was cut short: it read all descriptions, and comments on {read} pull requests."
    READ_FEW_PULLS = (
        "The search was cut short: it read the {listed:,} last changed descriptions, "
        "and comments on {read} pull requests."
    )

    # Notes on a list of work.
    LIST_CUT_SHORT = "The list was cut short at the {limit} open pull requests that changed last."
    ENDED_CUT_SHORT = "What has ended was cut short at the {limit} pull requests that changed last."
    EXEMPT_NOT_SHOWN = "Open pull requests that need no header, and are not shown: {count}."
    ISSUE_COMMENTS_UNREAD = "The search for plans was cut short. Issues whose comments were not read: {count}."
    CI_PARTLY_READ = "The reading of CI was cut short. Pull requests that may have more checks: {count}."

    # Gaps in the evidence and in the reading list.
    NO_WORKFLOW_RUNS = "Workflow runs could not be read ({error})."
    NO_CHECK_RUNS = "Check runs could not be read ({error})."
    NO_STATUSES = "Commit statuses could not be read ({error})."
    NO_PROTECTION = "Branch protection could not be read ({error})."
    NO_RULESETS = "Rulesets could not be read ({error})."
    NO_REVIEWS = "Reviews could not be read ({error})."
    SHORT_BRIEF = "The checks and the lineage were not read. `handoff resume` shows them."
    CONTEXT_INVALID = "{path} {error}"
    CONTEXT_NAMES_NOTHING = "{pattern} names no file"
    CONTEXT_INCOMPLETE = "GitHub did not list every file, so some of {path} may be missing here"

    # Files that cannot be read.
    NOT_TEXT = "The file is not text in UTF-8, UTF-16, CP932 (Shift_JIS) or CP1252; save it as UTF-8."
    AT_LINE = "line {line}: {cause}"
    YAML_TOO_LONG = "the file is over 64 KiB; shorten it"
    YAML_NOT_TEXT = "The file is not text in UTF-8, UTF-16, CP932 (Shift_JIS) or CP1252; save it as UTF-8"
    YAML_CONTROL_CHARACTER = "a control character is not allowed; remove it"
    YAML_NEEDS_QUOTES = "{problem}; put that value in quotes"
    YAML_TOO_DEEP = "aliases or nesting expand too far; write the values out"
    YAML_REPEATED_KEY = "`{key}` is given twice; join the two"
    YAML_BAD_INDENT = "this is not valid YAML ({problem}); indent with ordinary spaces"
    YAML_UNQUOTED = (
        "this is not valid YAML ({problem}); close every bracket, and put patterns and `name[bot]` logins in quotes"
    )
    YAML_INVALID = "this is not valid YAML ({problem}); check its colons, brackets and indentation"
    YAML_MISTYPED_KEY = "unknown key {name}; did you mean `{near}`?"
    YAML_UNKNOWN_KEY = "unknown key {name}; use {known}"
    YAML_NOT_A_MAPPING = "{name} must hold `key: value` lines, with a space after each colon"
    YAML_BAD_VALUE = "{name}: {problem}"
    YAML_BAD_PATTERN = "a pattern is not valid ({problem})"
    MUST_BE_ONE_OF = "it must be one of {choices}"
    MUST_BE_TEXT = "it must be a text"
    MUST_BE_LIST = "it must be a list"
    MUST_BE_BOOLEAN = "it must be `true` or `false`"
    THE_FILE = "the file"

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
