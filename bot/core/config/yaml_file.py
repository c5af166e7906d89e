"""Reading a settings file that a person wrote: strictly, safely, and naming the line of a mistake."""

import difflib
import re
from typing import Annotated, Any, TypeVar

import pydantic
import yaml

from bot.core.decoding import decode_text
from bot.core.message import Message, MessageError, Topic

MAX_BYTES = 64 * 1024
_MAX_NODES = 50_000  # with aliases expanded
_MAX_DEPTH = 20
_TYPE_ERRORS = {
    "string_type": Topic.MUST_BE_TEXT,
    "list_type": Topic.MUST_BE_LIST,
    "bool_type": Topic.MUST_BE_BOOLEAN,
    "bool_parsing": Topic.MUST_BE_BOOLEAN,
}


class FileError(MessageError):
    def __init__(self, cause: Message, line: int = 1) -> None:
        super().__init__(Topic.AT_LINE(line=line, cause=cause))
        self.cause = cause
        self.line = line


class Strict(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(
        extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True, defer_build=True
    )


def as_list(value: object) -> object:
    return [] if value is None else [value] if isinstance(value, str) else value


# A key with nothing after it is an empty list, and one value needs no brackets.
Strings = Annotated[list[str], pydantic.BeforeValidator(as_list, json_schema_input_type=list[str] | str | None)]
Model = TypeVar("Model", bound=Strict)


def read_model(data: bytes, model: type[Model]) -> Model:
    if len(data) > MAX_BYTES:
        raise FileError(Topic.YAML_TOO_LONG())
    try:
        text = _with_plain_syntax(decode_text(data))
    except MessageError:
        raise FileError(Topic.YAML_NOT_TEXT()) from None
    try:
        _refuse_runaways(text)
        root, content = yaml.compose(text, yaml.SafeLoader), yaml.safe_load(text)
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text) from None
    except yaml.reader.ReaderError as error:
        raise FileError(Topic.YAML_CONTROL_CHARACTER(), text.count("\n", 0, error.position) + 1) from None
    except FileError:
        raise
    except ValueError as error:  # YAML took a value like 2026-13-45 for a date or number, and failed to convert it.
        raise FileError(Topic.YAML_NEEDS_QUOTES(problem=str(error))) from None
    _refuse_repeats(root)
    try:
        return model.model_validate({} if content is None else content)
    except pydantic.ValidationError as error:
        raise min((_content_error(dict(e), root, model) for e in error.errors()), key=lambda e: e.line) from None


def _with_plain_syntax(text: str) -> str:
    """Reads wide spaces and colons as they look, where they are syntax. Within a value they stay."""
    text = re.sub(r"(?m)^[ \u3000]*(?:-\u3000)?", lambda found: found[0].replace("\u3000", "  "), text)
    text = re.sub(r"(?m)^( *(?:[A-Za-z_]+|[\w-]+(?=：(?![\w.]))))：", r"\1: ", text)
    text = re.sub(r"(?m)^( *[\w-]+: ?)\u3000+", r"\1 ", text)
    return re.sub(r"(?m)(?<!\u3000)\u3000++(?=#|\r?$)", " ", text).replace("\u00a0", " ")


def _refuse_runaways(text: str) -> None:
    """Counts the nodes that aliases would expand to, without expanding them."""
    total, sizes = 0, {}
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, yaml.SafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
            sizes[event.anchor] = _MAX_NODES  # An alias of a collection from inside it would expand without end.
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = total - before
        total += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if total > _MAX_NODES or len(opened) > _MAX_DEPTH:
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise FileError(Topic.YAML_TOO_DEEP(), line)


def _refuse_repeats(node: yaml.Node | None) -> None:
    """Refuses a key that is given twice. YAML would silently keep the last one."""
    seen = set()
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        if key.value in seen:
            raise FileError(Topic.YAML_REPEATED_KEY(key=str(key.value)), key.start_mark.line + 1)
        seen.add(key.value)
        _refuse_repeats(value)


def _syntax_error(error: yaml.MarkedYAMLError, text: str) -> FileError:
    lines = text.splitlines() or [""]
    unclosed = "flow" in (error.context or "") or "quoted" in (error.context or "")
    mark = error.context_mark if unclosed and error.context_mark else error.problem_mark
    number = min(mark.line + 1 if mark else 1, len(lines))
    line = lines[number - 1]
    if "\t" in line:
        topic = Topic.YAML_BAD_INDENT
    elif "*" in line or "[bot]" in line:
        topic = Topic.YAML_UNQUOTED
    else:
        topic = Topic.YAML_INVALID
    return FileError(topic(problem=str(error.problem)), number)


def _content_error(error: dict[str, Any], root: yaml.Node | None, model: type[Strict]) -> FileError:
    path, kind = error["loc"], error["type"]
    name = "`" + ".".join(str(part) for part in path if isinstance(part, str)) + "`" if path else Topic.THE_FILE()
    if kind == "extra_forbidden":
        schema = model.model_json_schema()
        parts = schema.get("$defs", {}).values() if len(path) > 1 else [schema]
        known = [key for part in parts for key in part.get("properties", ())]
        near = difflib.get_close_matches(str(path[-1]), known, n=1)
        cause = (
            Topic.YAML_MISTYPED_KEY(name=name, near=near[0])
            if near
            else Topic.YAML_UNKNOWN_KEY(name=name, known=tuple(known))
        )
    elif kind in ("model_type", "dict_type"):
        cause = Topic.YAML_NOT_A_MAPPING(name=name)
    elif isinstance(ours := error.get("ctx", {}).get("error"), MessageError):
        cause = Topic.YAML_BAD_VALUE(name=name, problem=ours.message)
    elif kind == "literal_error":
        choices = tuple(f"`{choice}`" for choice in re.findall("'(.*?)'", error["ctx"]["expected"]))
        cause = Topic.YAML_BAD_VALUE(name=name, problem=Topic.MUST_BE_ONE_OF(choices=choices))
    elif kind in _TYPE_ERRORS:
        cause = Topic.YAML_BAD_VALUE(name=name, problem=_TYPE_ERRORS[kind]())
    else:
        problem = error["msg"].removeprefix("Value error, ").replace("Input should", "it must")
        cause = Topic.YAML_BAD_VALUE(name=name, problem=problem)
    return FileError(cause, _line_of(root, path))


def _line_of(node: yaml.Node | None, path: tuple[str | int, ...]) -> int:
    line = node.start_mark.line if node else 0
    for part in path:
        if isinstance(node, yaml.MappingNode):
            key, node = next(((k, v) for k, v in node.value if k.value == str(part)), (None, None))
            line = key.start_mark.line if key else line
        elif isinstance(node, yaml.SequenceNode) and isinstance(part, int):
            node = node.value[part]
            line = node.start_mark.line
    return line + 1
