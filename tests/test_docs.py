"""The docs' examples are the real output. `python -m tests.test_docs` rewrites them, and the policy's schema."""

import hashlib
import json
import re
import tempfile
import textwrap
from pathlib import Path

import click
import pytest
import yaml

from bot.cli.main import main
from bot.core.config.context import Context, read_context
from bot.core.config.policy_file import json_schema, read_policy
from bot.core.config.risk import classify
from bot.core.header.reader import read_header
from bot.core.header.slash_commands import read_commands
from bot.render.replies import USAGE
from tests.examples import blocks, shell_commands, story, visible
from tests.fake_github import FakeGitHub
from tests.harness import Server

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README*.md"), ROOT / "CONTRIBUTING.md", *ROOT.glob("docs/**/*.md")])
POLICY_PAGE = ROOT / "docs/reference/policy.md"
EXAMPLE = re.compile(r"(?<=<!-- example: )(\w+) -->\n.*?(?=<!-- end -->)", re.DOTALL)


def real_examples(server):
    """The demo's comments as quotes, with commit ids and numbers that are the same on every run."""
    gh = server.gh
    comments = {name: visible(comment) for name, _, _, comment in story(server) if comment}
    comments["approval"] = comments["awaiting"].partition("<details")[0].strip()
    (repo,) = gh.repos.values()
    for number, sha in enumerate(repo.store.commits):
        steady = hashlib.sha1(b"commit %d" % number).hexdigest()
        comments = {name: text.replace(sha, steady).replace(sha[:7], steady[:7]) for name, text in comments.items()}
    for name, text in comments.items():
        text = re.sub(r"(issuecomment-|/runs/)\d+", r"\g<1>1", text.replace(gh.url, "https://github.example"))
        comments[name] = re.sub(r"(?m) $", "", textwrap.indent(text, "> ", lambda line: True))
    return comments


def with_examples(page, examples):
    return EXAMPLE.sub(lambda found: f"{found[1]} -->\n{examples[found[1]]}\n\n", page.read_text())


def test_the_example_comments_are_what_the_app_writes(app):
    examples = real_examples(app)
    assert {name for page in PAGES for name in EXAMPLE.findall(page.read_text())} >= {"approval", "check", "resume"}
    for page in PAGES:
        assert page.read_text() == with_examples(page, examples)


def found(*languages):
    return [(page.name, block) for page in PAGES for block in blocks(page, *languages)]


def parse(arguments):
    """Raises what Click would for this command line, and runs nothing."""
    command, context = main, None
    while isinstance(command, click.Group):
        context = click.Context(command, context)
        _, command, arguments = command.resolve_command(context, arguments)
    context = click.Context(command, context)
    values, extra, _ = command.make_parser(context).parse_args(arguments)
    if extra:
        raise click.UsageError(f"Too many arguments: {extra}")
    for parameter in command.params:
        given = isinstance(value := values.get(parameter.name), str | list | tuple) and value
        if parameter.required and not given:
            raise click.MissingParameter(param=parameter)
        if given and isinstance(parameter.type, click.Choice):
            parameter.type_cast_value(context, given)


def test_every_command_line_is_one_that_handoff_takes():
    lines = [(name, words) for name, block in found("sh", "console") for words in shell_commands(block)]
    ours = [(name, words[1:]) for name, words in lines if words[0] == "handoff"]
    assert len(ours) > 20
    for name, arguments in ours:
        try:
            parse(arguments)
        except click.UsageError as error:
            pytest.fail(f"{name}: {arguments}: {error.format_message()}")
    targets = re.findall(r"(?m)^(\w+):", (ROOT / "Makefile").read_text())
    assert {words[1] for _, words in lines if words[0] == "make"} <= set(targets)


@pytest.mark.parametrize("line", ["strat", "cycle stage --apend a=b", "push now", "finish", "folder install vim"])
def test_a_wrong_command_line_would_be_noticed(line):
    with pytest.raises(click.UsageError):
        parse(line.split())


def test_every_slash_command_is_understood():
    comments = [(name, block) for name, block in found("text") if block.startswith("/handoff")]
    assert len(comments) > 4
    for name, comment in comments:
        for command in read_commands(comment) or pytest.fail(f"{name}: {comment}"):
            assert command.name in USAGE and not command.notes, (name, comment)
            if command.name in ("sync", "set", "to", "back", "finish", "allow"):
                assert command.patch is not None and not command.patch.problems, (name, comment)
    mentioned = {word for page in PAGES for word in re.findall(r"`/handoff ([a-z]+)", page.read_text())}
    assert mentioned <= {*USAGE, "revoke", "disallow"}


def test_every_header_is_read_whole():
    headers = [(name, block) for name, block in found("text") if re.match(r"[A-Z_]+: ", block)]
    assert len(headers) > 2
    for name, text in headers:
        reading = read_header(text)
        assert set(reading.header.values) == set(re.findall(r"(?m)^(\w+):", text)), name
        assert not reading.header.problems and not reading.notes, name


def test_every_yaml_block_is_a_valid_policy_or_context_file():
    files = [block for _, block in found("yaml")]
    assert len(files) > 6
    for text in files:
        read = read_context if yaml.safe_load(text).keys() <= Context.model_fields.keys() else read_policy
        read(text.encode())


def test_the_pages_outside_the_reference_stay_short():
    words = {page.name: len(page.read_text().split()) for page in PAGES if page.parent.name != "reference"}
    assert sum(words.values()) <= 7000, words


def test_the_recipe_for_docs_does_what_it_says():
    recipe = re.search(r"Docs need no header.*?```yaml\n(.*?)```", POLICY_PAGE.read_text(), re.DOTALL)[1]
    paths = ["docs/a/b.png", "src/README.md", "src/a.py", "Makefile"]
    tiers = [classify(read_policy(recipe.encode()).risk, [path]).tier for path in paths]
    assert tiers == ["low", "low", "standard", "standard"]


def test_the_examples_are_read_as_meant():
    assert read_policy((ROOT / "examples/handoff.yml").read_bytes()).roles
    template = (ROOT / "examples/pull_request_template.md").read_text()
    assert read_header(template).header is None
    filled = read_header(template.replace("WORK_ITEM_ID:", "WORK_ITEM_ID: pay-1")).header
    assert {name: value for name, value in filled.values.items() if value} == {"WORK_ITEM_ID": "pay-1"}


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", re.sub(r"(?s)```.*?```", "", page.read_text()))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_and_pictures_lead_somewhere():
    dead, linked = [], set()
    for page in PAGES:
        for path, anchor in re.findall(r'(?:\]\(|src=")(?!https?:)([^)#"]*)#?([^)"]*)', page.read_text()):
            target = (page.parent / path).resolve() if path else page
            linked |= {target} - {page}
            if not target.exists() or (anchor and anchor not in anchors(target)):
                dead.append(f"{page.relative_to(ROOT)}: {path}#{anchor}")
    assert dead == []
    assert set(PAGES) <= linked


if __name__ == "__main__":
    with FakeGitHub() as fake, tempfile.TemporaryDirectory() as scratch, Server(fake, scratch) as running:
        real = real_examples(running)
    for doc in PAGES:
        doc.write_text(with_examples(doc, real))
    (ROOT / "docs/handoff.schema.json").write_text(json.dumps(json_schema(), indent=2) + "\n")
