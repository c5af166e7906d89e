import pytest

from bot.core.header.model import Field
from tests.core.cases import GOOD, HEAD, OLD, case

GRANTED = GOOD + "EXECUTOR: Codex\nROLE: implementer\nAUTHORIZED_ACTIONS: push\nPROHIBITED_ACTIONS: merge\n"


def test_omitted_fields_are_inherited_and_empty_ones_cleared():
    header = case(GOOD + "BLOCKERS: keys\nNEXT_ACTION: test", "WORK_ITEM_ID: PAY‐1\nBLOCKERS: なし").header
    assert [header.text(name) for name in (Field.CURRENT_HEAD_SHA, Field.BLOCKERS, Field.NEXT_ACTION)] == [
        HEAD,
        None,
        "test",
    ]


@pytest.mark.parametrize(
    ("patch", "grants"),
    [
        ("/handoff set EXECUTOR: Cursor", ()),
        ("/handoff set ROLE: reviewer", ()),
        ("/handoff finish merged as agreed", ()),
        ("AUTHORIZED_ACTIONS: none", ()),
        ("/handoff set EXECUTOR: codex", ("push",)),
        (f"/handoff sync {OLD}", ("push",)),
        ("/handoff set EXECUTOR: Cursor\nAUTHORIZED_ACTIONS: review", ("review",)),
        ("/handoff set AUTHORIZED_ACTIONS: review\n/handoff set EXECUTOR: Cursor", ("review",)),
    ],
)
def test_grants_end_with_their_holder_and_prohibitions_stay(patch, grants):
    header = case(GRANTED, patch).header
    assert (header.items(Field.AUTHORIZED_ACTIONS), header.items(Field.PROHIBITED_ACTIONS)) == (grants, ("merge",))


def test_a_new_executor_clears_the_receipt_and_a_repeated_receipt_ends_nothing():
    finished = (GRANTED, "/handoff finish done")
    assert case(*finished, "/handoff set EXECUTOR: Cursor").header.text(Field.TERMINAL_RECEIPT) is None
    again = case(*finished, "AUTHORIZED_ACTIONS: push", "TERMINAL_RECEIPT: done")
    assert again.header.items(Field.AUTHORIZED_ACTIONS) == ("push",)


def test_another_id_is_a_conflict_that_contributes_nothing_until_the_id_is_confirmed():
    other = f"WORK_ITEM_ID: pay-2\nCURRENT_HEAD_SHA: {OLD}"
    conflicted = case(GOOD, other, f"/handoff sync {HEAD[:7]}")
    assert (conflicted.fold.conflict.stated_id, conflicted.header.text(Field.WORK_ITEM_ID)) == ("pay-2", "pay-1")
    settled = case(GOOD, other, "WORK_ITEM_ID: pay-1")
    assert (settled.fold.conflict, settled.header.text(Field.CURRENT_HEAD_SHA)) == (None, HEAD)


def test_clearing_the_id_does_not_let_another_job_inherit_the_grants():
    assert case(GRANTED, f"WORK_ITEM_ID:\nCURRENT_HEAD_SHA: {HEAD}", "WORK_ITEM_ID: pay-2").fold.conflict


def test_naming_the_old_id_as_predecessor_starts_afresh():
    state = case(GRANTED, "WORK_ITEM_ID: pay-2\nPREDECESSOR_WORK_ITEM: PAY-1").fold
    assert (state.conflict, set(state.header.values)) == (None, {Field.WORK_ITEM_ID, Field.PREDECESSOR_WORK_ITEM})


def test_a_later_value_mends_an_unreadable_one():
    assert case("WORK_ITEM_ID: pay-1\nCURRENT_HEAD_SHA: HEAD", f"/handoff sync {HEAD}").header.problems == {}


@pytest.mark.parametrize(
    ("stated", "same"), [("pay-1 (unchanged)", True), ("pay-1（継続）", True), ("pay-1 (2)", False)]
)
def test_a_remark_does_not_make_another_id(stated, same):
    state = case(GOOD, f"WORK_ITEM_ID: {stated}").fold
    assert (state.conflict is None, state.work_item) == (same, "pay-1")


@pytest.mark.parametrize(
    "receipt", ["pending (CI)", "not yet issued", "(to be filled later)", "完了時に記入", "N/A, in work"]
)
def test_a_receipt_that_is_still_to_come_ends_nothing(receipt):
    assert case(GRANTED, f"{GOOD}TERMINAL_RECEIPT: {receipt}").header.items(Field.AUTHORIZED_ACTIONS) == ("push",)
