import pytest

from bot.core.actions.words import action_name
from bot.core.names import id_key, read_sha, sha_matches

SHA = "c0ffee1234abcd5678ef901234567890abcdef12"
URL = f"https://github.com/acme/site/commit/{SHA}"


@pytest.mark.parametrize("typed", ["INV-7 Ab", "ｉｎｖ－７　ａｂ", "inv–7 ab", "inv−7 ab", " inv\u200b‑7   ab "])
def test_ids_that_are_the_same(typed):
    assert id_key(typed) == "inv-7 ab"


@pytest.mark.parametrize(("one", "other"), [("inv-01", "inv-02"), ("サーバー", "サ-バ-"), ("a_b", "a-b")])
def test_ids_that_differ(one, other):
    assert id_key(one) != id_key(other)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        *((typed, "merge") for typed in ("MERGE", "Merge PR", "merge_pr", "マージ", "ﾏｰｼﾞ", "ｍｅｒｇｅ")),
        *((typed, "force-push") for typed in ("Force  Push", "force_push", "git push --force", "強制プッシュ")),
        ("Run Migrations", "run-migrations"),
    ],
)
def test_action_names(typed, name):
    assert action_name(typed) == action_name(name) == name


@pytest.mark.parametrize("typed", ["merge (if green)", "no merge", "merge禁止", "マージしない", "-merge", "!merge"])
def test_a_qualified_action_is_another_action(typed):
    assert action_name(typed) != "merge"


@pytest.mark.parametrize(
    "typed",
    [
        *(
            SHA.upper(),
            f"`{SHA}`",
            f"**{SHA}**.",
            f"{SHA}（最新）",
            f"{SHA}です",
            f"{SHA}…",
            f"commit {SHA}",
            f"acme/site@{SHA}",
        ),
        *(f"{SHA} (was abc1234)", f"{SHA} — replaces abc1234", f"{SHA} Fix the totals", f"c0ffee1 ({SHA})"),
        *(URL, f"<{URL}>", f"[the head]({URL})", f"[`{SHA}`]({URL})", f"https://github.com/a/b/pull/4/commits/{SHA}"),
    ],
)
def test_one_sha(typed):
    assert read_sha(typed) == SHA


def test_a_link_states_the_digits_that_it_shows():
    assert read_sha(f"[c0ffee1]({URL})") == "c0ffee1"


@pytest.mark.parametrize(
    "typed",
    [
        *("", "HEAD", "main", "c0ffee", "c0ffee1xyz", "c0ffee1~1", "c0ffee1^", "c0ffee1-dirty", "c0ffee1...ef12"),
        *(
            "c0ffee1…ef12",
            "c0ffee1 23ab",
            "abc1234 -> c0ffee1",
            "abc1234… → c0ffee1…",
            "abc1234, c0ffee1",
            "not c0ffee1",
        ),
        *("abc1234 or c0ffee1", "abc1234 (old) c0ffee1", "~~abc1234~~", f"[abc1234]({URL})", f"c0ffee19 ({SHA})"),
        "https://github.com/a/b/compare/abc1234...c0ffee1",
    ],
)
def test_not_one_sha(typed):
    assert read_sha(typed) is None


@pytest.mark.parametrize(
    ("stated", "matches"),
    [(SHA, True), ("C0FFEE1", True), (SHA[:-1] + "0", False), (SHA + "0", False), ("c0ffee", False), ("", False)],
)
def test_every_digit_must_match(stated, matches):
    assert sha_matches(stated, SHA) is matches
