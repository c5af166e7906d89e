"""The tables as they are now. Every change here needs a migration. Times are Unix seconds."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Index, Integer, MetaData, Table, Text, text

metadata = MetaData()
_SEQUENCE = BigInteger().with_variant(Integer, "sqlite")
_UNFINISHED = text("done_at IS NULL")

inbox = Table(
    "inbox",
    metadata,
    Column("seq", _SEQUENCE, primary_key=True),
    Column("delivery", Text, unique=True),
    Column("key", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("priority", Integer, nullable=False),
    Column("installation", BigInteger, nullable=False),
    Column("repository", BigInteger, nullable=False),
    Column("number", Integer, nullable=False),
    Column("sha", Text),
    Column("change", JSON(none_as_null=True)),  # what the webhook announced
    Column("attempts", Integer, nullable=False),
    Column("stored_at", Double, nullable=False),
    Column("due_at", Double, nullable=False),
    Column("queued", Boolean, nullable=False),  # whether a job has been enqueued for it; otherwise it waits
    Column("done_at", Double),
    Index("inbox_by_key", "key", sqlite_where=_UNFINISHED, postgresql_where=_UNFINISHED),
    Index(
        "inbox_by_turn",
        *("installation", "queued", "priority", "due_at", "seq"),
        sqlite_where=_UNFINISHED,
        postgresql_where=_UNFINISHED,
    ),
    sqlite_autoincrement=True,
)

workers = Table(
    "workers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("seen_at", Double, nullable=False),
)

pauses = Table(
    "pauses",
    metadata,
    Column("installation", BigInteger, primary_key=True),
    Column("priority", Integer, primary_key=True),  # this and all less urgent work waits
    Column("until", Double, nullable=False),
)

repositories = Table(
    "repositories",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("installation", BigInteger, nullable=False),
    Column("name", Text, nullable=False, server_default=""),
    Column("policy_edition", Double),  # when its policy was last known to change
    Column("policy_digest", Text),
    Column("swept_through", Double),  # the newest `updated_at` that a sweep has seen
    Column("swept_tip", Text),  # of the default branch
    Column("issues_through", Double),  # the newest `updated_at` of an issue that a sweep has seen
)

pulls = Table(
    "pulls",
    metadata,
    Column("repository", BigInteger, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("head", Text, nullable=False),
    Column("base", Text),  # the digest of the base branch's name
    Column("issues", JSON),  # the numbers of those that are its plans, or may become them
    Column("described", Text),  # the digest of what its description has for the summary to keep
    Column("trailing", Boolean, nullable=False),
    Column("open", Boolean, nullable=False),
    Column("merged", Boolean, nullable=False),
    Column("insider", Boolean, nullable=False),
    Column("work_item", Text),
    Column("last_item", Text),  # outlasts a header that was deleted
    Column("executor", Text),
    Column("receipt", Text),
    Column("predecessors", JSON, nullable=False),
    Column("successors", JSON, nullable=False),
    Column("earlier", JSON),  # the work items that it was on before, each with the columns above
    Column("verdict", Text, nullable=False),
    Column("headline", Text, nullable=False),
    Column("observe", Boolean, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("closed_at", Double),
    Column("updated_at", Double, nullable=False),  # as GitHub gave it
    Column("checked_at", Double, nullable=False),
    Index("pulls_by_head", "repository", "head"),
    Index("pulls_by_state", "repository", "open"),
)

plans = Table(
    "plans",
    metadata,
    Column("repository", BigInteger, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("open", Boolean, nullable=False),
    Column("work_item", Text, nullable=False),
    Column("receipt", Text),
    Column("branch", Text),
    Column("updated_at", Double, nullable=False),  # as GitHub gave it
    Column("checked_at", Double, nullable=False),
)

# Each open plan and each open or merged pull request, as the board takes it.
works = Table(
    "works",
    metadata,
    Column("repository", BigInteger, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("open", Boolean, nullable=False),
    Column("work", JSON, nullable=False),
)

# One row for each repository whose policy asks for a board.
boards = Table(
    "boards",
    metadata,
    Column("repository", BigInteger, primary_key=True, autoincrement=False),
    Column("due_at", Double),  # when it should next be looked at
    Column("digest", Text),  # of what it is known to show
    Column("written_at", Double),
)

# One row for each work item that a pull request is on or links to.
mentions = Table(
    "mentions",
    metadata,
    Column("repository", BigInteger, primary_key=True),
    Column("digest", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
)

# The status last written. No row means "ask GitHub".
statuses = Table(
    "statuses",
    metadata,
    Column("repository", BigInteger, primary_key=True),
    Column("sha", Text, primary_key=True),
    Column("state", Text, nullable=False),
    Column("description", Text, nullable=False),
    Column("written_at", Double, nullable=False),
)

merge_groups = Table(
    "merge_groups",
    metadata,
    Column("repository", BigInteger, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("sha", Text, primary_key=True),
)

answers = Table(
    "answers",
    metadata,
    Column("repository", BigInteger, primary_key=True),
    Column("comment", BigInteger, primary_key=True),
    Column("answered_at", Double, nullable=False),
    Column("outsider", Text),  # who was answered, if the answer came out of the outsiders' budget
)

# The comments that the App has lately written, or begun to write. GitHub's lists may not show them yet.
writes = Table(
    "writes",
    metadata,
    Column("repository", BigInteger, primary_key=True),
    Column("subject", Text, primary_key=True),  # such as "summary 12"
    Column("comment", BigInteger),  # its id, once GitHub has given one
    Column("digest", Text),  # of the text; none once the comment is deleted
    Column("at", Double, nullable=False),
)

audit = Table(
    "audit",
    metadata,
    Column("seq", _SEQUENCE, primary_key=True),
    Column("repository", BigInteger, nullable=False),
    Column("number", Integer, nullable=False),
    Column("at", Double, nullable=False),
    Column("kind", Text, nullable=False),
    Column("subject", Text),
    Column("verdict", Text, nullable=False),
    Column("causes", Text, nullable=False),
    Index("audit_by_subject", "repository", "number", "kind", "subject", unique=True),
)

# The chats and other MCP clients that have registered themselves.
clients = Table(
    "clients",
    metadata,
    Column("digest", Text, primary_key=True),  # of its id
    Column("registration", JSON, nullable=False),
    Column("used", Boolean, nullable=False),  # whether anyone has signed in with it
    Column("expires_at", Double, nullable=False),
)

# Sign-ins that a client has asked for, until the person is back from GitHub.
sign_in_requests = Table(
    "sign_in_requests",
    metadata,
    Column("digest", Text, primary_key=True),  # of its id
    Column("request", JSON, nullable=False),
    Column("browser", Text),  # the digest of the cookie of the browser that agreed to it
    Column("expires_at", Double, nullable=False),
)

sign_ins = Table(
    "sign_ins",
    metadata,
    Column("id", Text, primary_key=True),
    Column("person", BigInteger, nullable=False),
    Column("login", Text, nullable=False),
    Column("resource", Text, nullable=False),  # the server's MCP address at the time
    Column("request", JSON, nullable=False),
    Column("github_tokens", Text, nullable=False),  # encrypted
    Column("renewing_until", Double, nullable=False),  # until then, one caller is refreshing them and the rest wait
)

# What clients hold. A token counts only while its sign-in exists.
tokens = Table(
    "tokens",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("kind", Text, nullable=False),  # code, access or refresh
    Column("sign_in", Text, nullable=False),
    Column("expires_at", Double, nullable=False),
)

# A person's open cycle in a repository, which is stored nowhere else, and the copies of those that ended.
cycles = Table(
    "cycles",
    metadata,
    Column("person", BigInteger, primary_key=True),
    Column("repository", BigInteger, primary_key=True),
    Column("name", Text, primary_key=True),  # of a copy; empty for the open cycle
    Column("content", Text),  # JSON with a `version`; none while no cycle is open
    Column("ended_at", Double),
    Column("holder", Text),  # the call that has locked the open cycle
    Column("held_until", Double),
)
