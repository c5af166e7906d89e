"""Which code fences hold source code."""

import re

_LANGUAGE = re.compile(r"(?:```|~~~)[`~]*+ *+\{?\.?([a-z][a-z0-9+#]*+)(?![=_]|: )", re.IGNORECASE)
_CITATION = re.compile(r"(?:```|~~~) *+\d++:\d++:")  # Cursor's `12:14:src/config.ts`
_STATEMENT = re.compile(
    r"(?:export )?(?:const|let|var|val|type) [\w$]++ ?[:=]|(?:export )?(?:async )?(?:def|function|func|fn) [\w$]++\("
    r"|(?:export )?(?:class|interface|struct|enum) \w++(?:\(| ?\{|:$)|[\w.$]++ ?= ?[\w.]*+[{(]$"
    r"|(?:return|export default) [{(]|[\w.$]++\(\{?$"
)
_ASSIGNMENT = re.compile(r"\w++ ?= ?[\[({\"']")
_TEXT_AND_DATA = (
    "text txt plain plaintext none nohighlight raw output log md markdown gfm mdx rst adoc asciidoc "
    "yaml yml json jsonc json5 jsonl toml ini cfg conf config env dotenv properties csv tsv xml http "
    "handoff header headers"
)
_NOT_CODE = frozenset(_TEXT_AND_DATA.split())


def holds_code(opening: str) -> bool:
    """Whether a fence's first line names a language other than text, Markdown or a data format, or cites a file."""
    if _CITATION.search(opening[:200]):
        return True
    found = _LANGUAGE.search(opening[:200])
    return found is not None and found[1].lower() not in _NOT_CODE


def is_unlabelled(opening: str) -> bool:
    return opening.rstrip().endswith(("```", "~~~"))


def is_statement(line: str) -> bool:
    """Whether a line can only be source code, like `const settings = {`."""
    return bool(_STATEMENT.match(line.strip()))


def is_assignment(line: str) -> bool:
    """Whether a line gives a name a quoted value or a list. Source code does that, and so does TOML."""
    return bool(_ASSIGNMENT.match(line))
