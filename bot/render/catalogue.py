"""The English words for each of the core's messages. Backticks mark names and values.

These texts are also the keys of the gettext catalogue, so a change here needs a change in each translation.
"""

from bot.core.message import Topic
from bot.language import N_

# The short form of a verdict's reason. It follows the verdict in a commit status, which holds 140 characters.
HEADLINES = {
    Topic.MATCHES: N_("the header matches {head} ({work_item})"),
    Topic.EXEMPT_AUTHOR: N_("{author} needs no handoff header"),
    Topic.EXEMPT_LOW_RISK: N_("low-risk changes need no handoff header"),
    Topic.EXEMPT_BY_POLICY: N_("the policy asks for no handoff header here"),
    Topic.MATCHES_SAME_CHANGE: N_("the same change as {stated} in the header ({work_item})"),
    Topic.MATCHES_DESPITE_WORK: N_("new work since {stated} in the header, commits: {count} ({work_item})"),
    Topic.NEEDS_APPROVAL: N_("{action} needs approval at {head} from {approvers}"),
    Topic.UNVERIFIED: "{reason}",
    Topic.BAD_VALUE: N_("{field} cannot be read"),
    Topic.NO_HEADER: N_("no handoff header with a WORK_ITEM_ID"),
    Topic.NO_ID: N_("WORK_ITEM_ID is missing"),
    Topic.ID_CONFLICT: N_("a comment names another WORK_ITEM_ID"),
    Topic.WRONG_PLACE: N_("{field} in the header is not {live}"),
    **dict.fromkeys((Topic.HIGH_RISK, Topic.UNKNOWN_RISK), N_("high risk needs {needs}")),
    **dict.fromkeys((Topic.NOT_EXPECTED, Topic.EXPECTED_NO_SHA), N_("the head is not the commit that was handed over")),
    Topic.ENDED: N_("the pull request is {ending}"),
    Topic.PIN_MOVED: N_("the head has moved since it was accepted"),
    Topic.HANDED_ON: N_("the work was handed on"),
    Topic.STALE: N_("head is {head}, header says {stated}"),
    Topic.NO_SHA: N_("CURRENT_HEAD_SHA is missing"),
    **dict.fromkeys((Topic.OVER_ROLE, Topic.UNLISTED_ROLE, Topic.NO_ROLE), N_("the role may not {actions}")),
    **dict.fromkeys((Topic.PROHIBITED, Topic.NOT_GRANTED), N_("{action} is not granted")),
}

SENTENCES = {
    # What the gate finds.
    Topic.UNVERIFIED: N_("{reason} {advice}"),
    Topic.BAD_VALUE: "{problem}",
    Topic.NO_HEADER: N_("There is no handoff header, so no `WORK_ITEM_ID` says which job this is."),
    Topic.NO_ID: N_("The header has no `WORK_ITEM_ID` to say which job this is."),
    Topic.ID_CONFLICT: N_(
        "A comment is about `{stated}`, but the work here is `{work_item}`. Edit or delete that comment, or confirm "
        "the ID. To move on to new work, name the old ID as `PREDECESSOR_WORK_ITEM` in that comment."
    ),
    Topic.WRONG_PLACE: N_("`{field}` is `{stated}`, but this is `{live}`. Was the header meant for other work?"),
    Topic.HIGH_RISK: N_("The risk is high ({reason}), so the header also needs {needs}."),
    Topic.UNKNOWN_RISK: N_("The risk is UNKNOWN, which counts as high ({reason}), so the header also needs {needs}."),
    Topic.NOT_EXPECTED: N_("You were handed `{stated}`, but the head is `{head}`. Read what changed before you go on."),
    Topic.EXPECTED_NO_SHA: N_("`{stated}` is not a SHA. Give 7 or more hex digits of the commit that you were handed."),
    Topic.ENDED: N_("The pull request is {ending}. Carry on in a new one, from a new branch."),
    Topic.PIN_MOVED: N_("This session accepted `{pinned}`, but the head is `{head}`."),
    Topic.HANDED_ON: N_("This session accepted the work with `{field}` `{accepted}`, but it is now `{now}`."),
    Topic.STALE: N_("`CURRENT_HEAD_SHA` is `{stated}`, but the head is `{head}`."),
    Topic.NO_SHA: N_("The header has no `CURRENT_HEAD_SHA` to say which commit was handed over."),
    Topic.OVER_ROLE: N_("The policy does not let the role `{role}` have `{actions}`."),
    Topic.UNLISTED_ROLE: N_(
        "The policy lists no role `{role}`, so it cannot grant `{actions}`. The roles are: {roles}."
    ),
    Topic.NO_ROLE: N_("The header has no `ROLE`, so it cannot grant `{actions}`. The roles are: {roles}."),
    Topic.PROHIBITED: N_("`{action}` is in `PROHIBITED_ACTIONS`. Ask whoever handed the work over to change that."),
    Topic.NOT_GRANTED: N_(
        "`{action}` is not in `AUTHORIZED_ACTIONS` ({grants}). Ask whoever handed the work over to change that."
    ),
    Topic.HEAD_NOT_NAMED: N_(
        "`CURRENT_HEAD_SHA` is `{stated}`, but the head is `{head}`. "
        "Read what came since. The header needs no sync, but you must name the head to go on."
    ),
    Topic.HANDED_OVER: N_("The work has been handed to `{executor}` since this session took it up."),
    Topic.NOT_EXECUTOR: N_("You asked as `{claimed}`, but the executor is `{executor}`. Stop, and tell the user."),
    Topic.NEEDS_APPROVAL: N_("`{action}` needs an approval at `{head}`, which is for a person to give: {approvers}."),
    Topic.NEEDS_CHECKS: N_("`{action}` needs the required checks to pass first: {checks}."),
    Topic.CHECKS_UNKNOWN: N_("`{action}` needs the required checks to pass first. {gap}"),
    Topic.CHECKOUT_ELSEWHERE: N_("This checkout is at `{local}`, but the commit that was judged is `{head}`."),
    Topic.CHECKOUT_NOT_AT_BASE: N_("This checkout is at `{local}`, but the work is merged and `{base}` is at `{tip}`."),
    Topic.CHECKOUT_CHANGED: N_("This checkout has uncommitted changes to tracked files, which nobody has judged."),
    Topic.MERGE_NOT_IN_BASE: N_("The pull request is merged, but `{base}` no longer contains the merge."),
    # Parts of those findings.
    Topic.NO_APPROVERS: N_("nobody yet, since the policy lists no `approvers`"),
    Topic.CHECKS_NEED_PULL: N_("They can be read only for a pull request, so leave out `--header`."),
    Topic.EMPTY: N_("empty"),
    Topic.NONE: N_("none"),
    Topic.CHECK_WITH_RESULT: N_("`{name}` ({result})"),
    Topic.FULL_SHA: N_("the full CURRENT_HEAD_SHA"),
    Topic.FILES_UNLISTED: N_("GitHub did not list all changed files"),
    Topic.PATH_IN_TIER: N_("`{path}` is in that tier"),
    Topic.PATH_IN_NO_TIER: N_("`{path}` is in no tier"),
    Topic.TOO_MANY_COMMENTS: N_("over {limit:,} comments are too many to read; continue in a new PR"),
    Topic.POLICY_INVALID: N_("`{path}` {error}"),
    Topic.REPAIR_POLICY: N_("Correct it in a pull request, which this will not block."),
    # Values that cannot be read.
    Topic.GIVEN_TWICE: N_(
        "`{field}` is given twice, as {first} on line {first_line} and as {second} on line {second_line}; "
        "delete one of the two lines."
    ),
    Topic.LIST_TOO_LONG: N_("`{field}` is over {limit:,} characters long; list only what matters."),
    Topic.ID_TOO_LONG: N_("`{field}` is {value}, which is over {limit} characters long; use a shorter ID."),
    Topic.NOT_A_SHA: N_(
        "`{field}` is {value}, which is not one commit SHA; "
        "give a single SHA of 7 or more hex digits, as `git rev-parse` prints it."
    ),
    # Notes on how a text was read.
    Topic.TEXT_TOO_LONG: N_("The text is over {limit:,} bytes long, so it was not read; shorten it."),
    Topic.LATER_HEADER: N_(
        "A later header on line {line} was not read, because only the first in a text counts; "
        "join the two, or post it as a comment of its own."
    ),
    Topic.HEADER_UNDER_QUOTE: N_(
        "The header on line {line} is part of the quote above it, so it was not read; put a blank line after the quote."
    ),
    Topic.HEADER_IN_QUOTE: N_(
        "The header on line {line} is in a quote, so it was not read; "
        "if it should count, write it outside the quote: without `>`, and above any quoted mail."
    ),
    Topic.HEADER_IN_COMMENT: N_(
        "The header on line {line} is in an HTML comment, so it was not read; "
        "if it should count, move it out of `<!-- -->`."
    ),
    Topic.HEADER_IN_CODE: N_(
        "The header on line {line} is in a block of source code, so it was not read; "
        "if it should count, mark the block as `text`."
    ),
    Topic.PROSE_KEY: N_(
        "{key} on line {line} reads as part of a report, so it changed nothing; "
        "if it should count, write `{field}`, or add `WORK_ITEM_ID`."
    ),
    Topic.REPORTED_KEY: N_(
        "{key} on line {line} reads as code, data or the result of a check, so it changed nothing; "
        "a header has plain lines like `{field}: value`."
    ),
    Topic.PROPOSED_KEY: N_(
        "{key} on line {line} reads as a request to someone else, so it changed nothing; "
        "whoever decides on `{field}` can post it without that sentence."
    ),
    Topic.SYNC_MID_LINE: N_(
        "The `/handoff sync` on line {line} did nothing, because it does not start the line; "
        "once you have read what changed, send it on a line of its own, without backticks."
    ),
    Topic.UNCLEAR_GRANT: N_(
        "No known action is granted by `{items}` in `AUTHORIZED_ACTIONS`. "
        "Name each granted action alone, and put a `;` before one that has a condition."
    ),
    Topic.UNCLEAR_PROHIBITION: N_("`{item}` in `PROHIBITED_ACTIONS` is read as prohibiting `{actions}` in every case."),
    Topic.LONE_EXECUTOR: N_("`EXECUTOR` on line {line} was not read, because it is in no header; add `WORK_ITEM_ID`."),
    Topic.ID_ONLY_MENTIONED: N_(
        "Line {line} names `WORK_ITEM_ID` without giving it; write `WORK_ITEM_ID: ID` on its own line."
    ),
    Topic.UNKNOWN_FIELD: N_("{key} on line {line} is not a field, so it was not read; did you mean `{field}`?"),
    Topic.WIDE_TABLE: N_("`{field}` on line {line} was not read; a table needs exactly two columns, field and value."),
    Topic.COMMAND_PATCHES: N_("`/handoff {command}` patches {fields} when this text is a comment on a pull request."),
    Topic.IGNORED_AUTHOR: N_("A header from `{author}`, who has no write access here, was ignored."),
    Topic.IGNORED_DELETED_AUTHOR: N_("A header from a deleted user was ignored."),
    # Notes on the work.
    Topic.BLOCKERS: N_("`BLOCKERS`: {blockers}"),
    Topic.NOT_CARRIED_OVER: N_("`{field}` did not carry over from `{item}`: {value}"),
    Topic.NOTHING_GRANTED: N_("The handover granted nothing, so the executor may only read and comment."),
    Topic.BASE_MOVED: N_("The base branch has moved from `BASE_SHA` `{sha}`."),
    Topic.NOT_ON_REMOTE: N_("The branch is not on the remote yet."),
    Topic.IGNORED_BOT: N_(
        "A header from `{author}` was ignored. To make it count, add that name to `trusted_authors` in `{path}`."
    ),
    Topic.ACCESS_ASSUMED: N_(
        "GitHub does not tell this token who has write access, so it was assumed for these members: {logins}."
    ),
    # Remarks on what came since, and on an answer.
    Topic.FROM_BASE: N_("Commits that came from the base branch: {count}."),
    Topic.SAME_CHANGE: N_("The pull request's own change is the same at both commits."),
    Topic.COULD_PASS: N_("With `fail_on_stale: new-work` in `{path}`, that would need no sync."),
    Topic.CHECKS_FAILED: N_("Required checks have failed: {checks}."),
    Topic.NO_SHA_GIVEN: N_(
        "No SHA was given, so it was not checked that the head is still the commit that you were handed."
    ),
    Topic.NO_CHECKOUT: N_("This folder is not a checkout, so it was not checked what would be deployed."),
    # Why an approval does not count.
    Topic.NOT_AN_APPROVER: N_("The approval from `{author}` does not count: `approvers` in `{path}` lacks that name."),
    Topic.APPROVAL_IN_REVIEW: N_("An approval in a review does not count. Send it as a plain comment."),
    Topic.APPROVAL_THROUGH_APP: N_("An approval that was sent through an App does not count. Type it on GitHub."),
    Topic.APPROVAL_EDITED: N_("An approval in an edited comment does not count. Send it as a new comment."),
    Topic.APPROVAL_UNREADABLE: N_("Nothing was approved. Write `/handoff approve ACTION SHA`, with nothing after it."),
    Topic.APPROVED_UNKNOWN: N_("`{action}` is not a known action. It was approved only under exactly that name."),
    Topic.APPROVAL_ELSEWHERE: N_("The approval is for `{stated}`, so it does not hold at the head, `{head}`."),
    # Notes on lineage.
    Topic.UNKNOWN_ITEM: N_("No pull request is on `{item}`."),
    Topic.MISTYPED_ITEM: N_("No pull request is on `{item}`. Did you mean `{near}`?"),
    Topic.RIVAL: N_(
        "`#{number}` is open on the same work item with another executor, `{executor}`. "
        "The later one, `#{later}`, should stand down."
    ),
    Topic.LINK_CYCLE: N_("The links form a cycle: {cycle}."),
    Topic.NO_RECEIPT: N_(
        "This was closed without a `TERMINAL_RECEIPT`. Leave one with `/handoff finish` and what was done."
    ),
    Topic.READ_FEW_COMMENTS: N_(
        "The search was cut short: it read all descriptions, and comments on {read} pull requests."
    ),
    Topic.READ_FEW_PULLS: N_(
        "The search was cut short: it read the {listed:,} last changed descriptions, "
        "and comments on {read} pull requests."
    ),
    # Notes on a list of work.
    Topic.LIST_CUT_SHORT: N_("The list was cut short at the {limit} open pull requests that changed last."),
    Topic.ENDED_CUT_SHORT: N_("What has ended was cut short at the {limit} pull requests that changed last."),
    Topic.EXEMPT_NOT_SHOWN: N_("Open pull requests that need no header, and are not shown: {count}."),
    Topic.ISSUE_COMMENTS_UNREAD: N_(
        "The search for plans was cut short. Issues whose comments were not read: {count}."
    ),
    Topic.CI_PARTLY_READ: N_("The reading of CI was cut short. Pull requests that may have more checks: {count}."),
    # Gaps in the evidence and in the reading list.
    Topic.NO_WORKFLOW_RUNS: N_("Workflow runs could not be read ({error})."),
    Topic.NO_CHECK_RUNS: N_("Check runs could not be read ({error})."),
    Topic.NO_STATUSES: N_("Commit statuses could not be read ({error})."),
    Topic.NO_PROTECTION: N_("Branch protection could not be read ({error})."),
    Topic.NO_RULESETS: N_("Rulesets could not be read ({error})."),
    Topic.NO_REVIEWS: N_("Reviews could not be read ({error})."),
    Topic.SHORT_BRIEF: N_("The checks and the lineage were not read. `handoff resume` shows them."),
    Topic.CONTEXT_INVALID: N_("{path} {error}"),
    Topic.CONTEXT_NAMES_NOTHING: N_("{pattern} names no file"),
    Topic.CONTEXT_INCOMPLETE: N_("GitHub did not list every file, so some of {path} may be missing here"),
    # Files that cannot be read.
    Topic.NOT_TEXT: N_("The file is not text in UTF-8, UTF-16, CP932 (Shift_JIS) or CP1252; save it as UTF-8."),
    Topic.AT_LINE: N_("line {line}: {cause}"),
    Topic.YAML_TOO_LONG: N_("the file is over 64 KiB; shorten it"),
    Topic.YAML_NOT_TEXT: N_("The file is not text in UTF-8, UTF-16, CP932 (Shift_JIS) or CP1252; save it as UTF-8"),
    Topic.YAML_CONTROL_CHARACTER: N_("a control character is not allowed; remove it"),
    Topic.YAML_NEEDS_QUOTES: N_("{problem}; put that value in quotes"),
    Topic.YAML_TOO_DEEP: N_("aliases or nesting expand too far; write the values out"),
    Topic.YAML_REPEATED_KEY: N_("`{key}` is given twice; join the two"),
    Topic.YAML_BAD_INDENT: N_("this is not valid YAML ({problem}); indent with ordinary spaces"),
    Topic.YAML_UNQUOTED: N_(
        "this is not valid YAML ({problem}); close every bracket, and put patterns and `name[bot]` logins in quotes"
    ),
    Topic.YAML_INVALID: N_("this is not valid YAML ({problem}); check its colons, brackets and indentation"),
    Topic.YAML_MISTYPED_KEY: N_("unknown key {name}; did you mean `{near}`?"),
    Topic.YAML_UNKNOWN_KEY: N_("unknown key {name}; use {known}"),
    Topic.YAML_NOT_A_MAPPING: N_("{name} must hold `key: value` lines, with a space after each colon"),
    Topic.YAML_BAD_VALUE: N_("{name}: {problem}"),
    Topic.YAML_BAD_PATTERN: N_("a pattern is not valid ({problem})"),
    Topic.MUST_BE_ONE_OF: N_("it must be one of {choices}"),
    Topic.MUST_BE_TEXT: N_("it must be a text"),
    Topic.MUST_BE_LIST: N_("it must be a list"),
    Topic.MUST_BE_BOOLEAN: N_("it must be `true` or `false`"),
    Topic.THE_FILE: N_("the file"),
}

# The values of `State`, `Ci`, `Relation` and `Ending`, which are shown as words.
TERMS = (
    *(N_("active"), N_("paused"), N_("superseded"), N_("done"), N_("planned"), N_("elsewhere")),
    *(N_("failed"), N_("running"), N_("passed"), N_("none"), N_("unknown")),
    *(N_("same"), N_("behind"), N_("ahead"), N_("diverged"), N_("no such commit")),
    *(N_("merged"), N_("closed")),
)
# A check's results, as GitHub names them, and `absent` for a required check that has not reported.
CHECK_RESULTS = (
    *(N_("success"), N_("failure"), N_("error"), N_("neutral"), N_("skipped"), N_("cancelled"), N_("timed_out")),
    *(N_("action_required"), N_("startup_failure"), N_("stale"), N_("pending"), N_("queued"), N_("in_progress")),
    *(N_("waiting"), N_("requested"), N_("absent"), N_("unknown")),
)
