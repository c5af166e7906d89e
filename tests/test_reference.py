"""docs/reference says what the source does. `python -m tests.reference` rewrites its generated parts."""

import re

from bot.core.refusal import EXIT_CODES
from tests.reference import BLOCK, FOLDER, MAKERS, ROOT, every_command, up_to_date
from tests.released.test_interface import tour

PAGES = {page.name: page.read_text() for page in FOLDER.glob("*.md")}
NOT_SETTINGS = {
    *EXIT_CODES,
    *("HEAD", "POSIX", "KEY", "VALUE", "OPTIONS", "DELETE", "POST", "PUT", "PATH_INFO"),  # no variables at all
    *("GIT_LITERAL_PATHSPECS", "GIT_TERMINAL_PROMPT", "GIT_OPTIONAL_LOCKS", "BASH_ENV", "NODE_OPTIONS"),  # for a child
    *("HOME", "PWD", "OLDPWD", "RANDOM", "GIT_CONFIG_KEY_"),  # in an agent's command line
}
# Objects whose keys are the user's: fields, participants and paths.
FREE_KEYS = re.compile(r"(?<=\.header)\..*|(?<=\.submissions)\..*|(?<=\.owners)\..*")


def in_code(text):
    return set(re.findall(r"`([^`\n]+)`", text))


def test_the_generated_parts_are_up_to_date():
    assert sorted(name for text in PAGES.values() for name in BLOCK.findall(text)) == sorted(MAKERS)
    assert [name for name, text in PAGES.items() if text != up_to_date(text)] == [], "Run python -m tests.reference"


def test_the_index_lists_every_page():
    assert set(re.findall(r"\]\(([\w-]+\.md)\)", PAGES["README.md"])) == PAGES.keys() - {"README.md"}


def test_every_environment_variable_is_on_the_settings_page():
    """Names are often read from a table, so every string in capitals counts in a file that reads the environment."""
    sources = [path.read_text() for path in ROOT.glob("bot/**/*.py")]
    readers = [text for text in sources if re.search(r"\benviron\b|getenv|envvar|variables\.get", text)]
    names = {name for text in readers for name in re.findall(r'"([A-Z][A-Z0-9_]+)"', text)}
    assert names >= {"HANDOFF_SNAPSHOT_MB", "GH_TOKEN", "CODEX_HOME", "GITHUB_OUTPUT"}
    assert names - NOT_SETTINGS - in_code(BLOCK.sub("", PAGES["settings.md"]) + MAKERS["settings"]()) == set()


def test_every_json_key_is_given_for_its_command(gh, tmp_path, own_git):
    """A key stands in the part that all commands share, or in a row that names the command or its group."""
    shared, _, by_command = PAGES["json.md"].partition("## Keys by command")
    rows = [line.split("|", 2)[1:] for line in by_command.splitlines() if line.startswith("| `")]
    listed = {name for first, _ in rows for name in in_code(first)}
    with_json = [name for name, each in every_command() if any("--json" in option.opts for option in each.params)]
    assert {name.removeprefix("handoff ") for name in with_json} - listed == set()

    missing = set()
    for line, result in tour(gh, tmp_path).items():
        own = [rest for first, rest in rows if any(f"{line} ".startswith(f"{name} ") for name in in_code(first))]
        printed = {key for path in result["keys"] for key in re.findall(r"\.(\w+)", FREE_KEYS.sub("", path))}
        missing |= {(line, key) for key in printed - in_code(shared + "".join(own))}
    assert missing == set()
