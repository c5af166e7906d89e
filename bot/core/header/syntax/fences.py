"""Which code fences hold source code."""

import re

_LANGUAGE = re.compile(r"(?:```|~~~)[`~]*+ *+\{?\.?([a-z][a-z0-9+#]*+)(?![=_]|: )", re.IGNORECASE)
_TEXT_AND_DATA = (
    "text txt plain plaintext none nohighlight raw output log md markdown gfm mdx rst adoc asciidoc "
    "yaml yml json jsonc json5 jsonl toml ini cfg conf config env dotenv properties csv tsv xml http "
    "handoff header headers"
)
_NOT_CODE = frozenset(_TEXT_AND_DATA.split())


def holds_code(opening: str) -> bool:
    """Whether a fence's first line names a language other than text, Markdown or a data format."""
    found = _LANGUAGE.search(opening[:200])
    return found is not None and found[1].lower() not in _NOT_CODE
