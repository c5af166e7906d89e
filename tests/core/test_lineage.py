from bot.core.lineage import Member, trace
from bot.render.words import words


class Lookup:
    def __init__(self, *members):
        self.members = members

    def touching(self, keys):
        return [member for member in self.members if member.keys & set(keys)]

    def recent_ids(self):
        return [member.work_item for member in self.members]


def pr(number, work_item, open=True, merged=False, **fields):
    return Member(number, open, merged, True, work_item, **fields)


def numbers(nodes):
    return [node.member.number if node.member else node.work_item for node in nodes]


def test_one_sides_word_is_enough():
    first, second, third = pr(1, "a", successors=("b",)), pr(2, "b"), pr(3, "c", predecessors=("B",))
    lineage = trace(second, Lookup(third, first))
    assert (numbers(lineage.before), numbers(lineage.after), numbers(lineage.nodes)) == ([1], [3], [1, 2, 3])


def test_states():
    members = [
        pr(1, "a", open=False, merged=True),
        pr(2, "a", open=False),
        pr(3, "a", open=False, receipt="dropped on purpose"),
        pr(4, "a"),
        pr(5, "a", open=False, successors=("b",)),
    ]
    states = [node.state for node in trace(members[0], Lookup(*members)).nodes]
    assert states == ["done", "superseded", "done", "active", "paused", "planned"]


def test_a_near_match_is_suggested_and_never_joined():
    lineage = trace(pr(2, "api", predecessors=("refund-02",)), Lookup(pr(1, "refund-01")))
    assert (lineage.edges, tuple(map(words, lineage.notes))) == (
        (),
        ("`refund-02` was not found on any pull request. Did you mean `refund-01`?",),
    )


def test_a_cycle_is_a_note():
    lineage = trace(pr(1, "a", predecessors=("b",)), Lookup(pr(2, "b", predecessors=("a",))))
    assert "cycle" in words(lineage.notes[0])
    assert sorted(numbers(lineage.nodes)) == [1, 2]


def test_the_nearest_50_are_shown_and_the_rest_counted():
    members = [pr(n, f"step-{n}", predecessors=(f"step-{n - 1}",)) for n in range(1, 2001)]
    by_key = Lookup()
    by_key.touching = lambda keys: [m for key in keys for m in members[max(0, int(key[5:]) - 1) : int(key[5:]) + 1]]
    lineage = trace(members[-1], by_key)
    assert (numbers(lineage.nodes), lineage.hidden) == (list(range(1951, 2001)), 1950)


def test_rivals_are_open_unfinished_and_of_another_executor():
    others = [pr(1, "a", executor="Codex"), pr(2, "a", executor="cursor"), pr(3, "a", executor="x", receipt="done")]
    assert [rival.number for rival in trace(pr(4, "a", executor="Cursor"), Lookup(*others)).rivals] == [1]


def test_a_link_may_carry_a_remark():
    assert numbers(trace(pr(2, "b", predecessors=("a (#1)",)), Lookup(pr(1, "a"))).before) == [1]


def test_earlier_items_stay_in_the_lineage():
    old = pr(2, "a", open=False, receipt="done", predecessors=("plan",))
    first, own = pr(1, "plan", open=False, merged=True), pr(2, "b", predecessors=("a",), earlier=(old,))
    for start in (first, own):
        nodes = trace(start, Lookup(first, own)).nodes
        assert [(node.work_item, node.state) for node in nodes] == [("plan", "done"), ("a", "done"), ("b", "active")]


def test_a_pull_request_elsewhere_is_a_link_and_not_unknown():
    own = pr(1, "a", predecessors=("acme/api#7",), successors=("https://github.example/acme/web/pull/8/files",))
    lineage = trace(own, Lookup(own))
    links = [node.reference.text for node in lineage.before + lineage.after]
    assert links == ["acme/api#7", "https://github.example/acme/web/pull/8"]
    assert lineage.notes == ()
