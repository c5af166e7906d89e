"""Changed paths that are nobody's work."""

import re

_LITTER = r"(?s)\.DS_Store|\._.+|Thumbs\.db|[Dd]esktop\.ini|\..+\.sw[a-p]|.+~|\.#.+|#.+#|\.~lock\..+#"


def is_litter(path: str) -> bool:
    """Whether an editor or the system left this file behind, or it is a tool's worktree."""
    return bool(re.fullmatch(_LITTER, path.rpartition("/")[2])) or is_tool_worktree(path)


def is_tool_worktree(path: str) -> bool:
    """Git's status shows a worktree inside the tree as one path that ends in `/`."""
    return path.endswith("/") and path.startswith((".claude/worktrees/", ".codex/worktrees/", ".cursor/worktrees/"))
