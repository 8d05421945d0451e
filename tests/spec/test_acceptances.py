from datetime import date

import pytest

from gate.core.errors import UsageError
from gate.spec.acceptances import too_far_ahead, with_entry

DAY = date(2027, 2, 15)
LIST = "accepted:\n  - case: [one, gone]\n    reason: Known.\n    owner: Sales\n    expires: 2027-02-15\n"
OLD = "{case: old, reason: r, owner: o, expires: 2027-01-01}"


def test_each_listed_case_has_an_acceptance_even_if_unknown(workspace):
    acceptances = workspace.write("risks.yml", LIST).load().acceptances
    assert [(it.case, it.expires, it.place.line) for it in acceptances] == [("one", DAY, 2), ("gone", DAY, 2)]


@pytest.mark.parametrize(
    "written",
    [
        "2027/2/15",
        "20270215",
        "15.02.2027",
        "2/15/2027",
        "15-Feb-2027",
        "Mon, February 15th, 2027",
        "2027-02-15T10:00Z",
    ],
)
def test_a_date_that_means_one_day_is_read(workspace, written):
    assert workspace.write("risks.yml", LIST.replace("2027-02-15", written)).load().acceptances[0].expires == DAY


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("2027-02-15", "02/03/2027", "5: `02/03/2027` could be 2027-02-03 or 2027-03-02"),
        ("2027-02-15", "15/02/27", "5: `15/02/27` is not a date"),
        ("2027-02-15", "2027-02-30", "5: `2027-02-30` is not a date"),
        ("2027-02-15", "never", "5: `never` is not a date"),
        ("gone", "mail-*", "2: `mail-*` is not one case's id"),
        ("Known.", "' '", "3: `reason` is not valid: it is empty"),
        ("Sales", "Sales\n    check: never_call", "5: unknown check `never_call` | Did you mean `never_calls`?"),
    ],
)
def test_a_bad_entry_is_a_mistake(workspace, old, new, expected):
    assert workspace.write("risks.yml", LIST.replace(old, new)).mistake().startswith(f"risks.yml:{expected}")


def test_the_limit_includes_its_last_day(workspace):
    acceptances = workspace.write("risks.yml", LIST).load().acceptances
    assert too_far_ahead(acceptances, date(2027, 2, 5), 10) == []
    (mistake,) = too_far_ahead(acceptances, date(2027, 2, 4), 10)
    assert (mistake.path, mistake.line) == ("risks.yml", 2)
    assert "2027-02-14" in mistake.remedy


@pytest.mark.parametrize(
    "existing",
    [
        "",
        "# mine é😀",
        "---\n# mine\n",
        "version: 1 # mine",
        "# é😀\naccepted: [] # mine\nversion: 1\n",
        "accepted: # mine\n",
        "accepted: ~\n",
        "accepted: [\n  # mine\n]\n",
        f"accepted:\n- {OLD}\n# mine\nversion: 1\n",
        f"---\n  accepted: # é\n        - {OLD} # mine\n...\n",
        f"accepted: [{OLD}, ] # mine\n",
        '{"version": 1, "accepted": []}',
        "accepted:\n  - case: old\n    owner: o\n    expires: 2027-01-01\n    reason: |\n      - a\n      b\n\n",
    ],
)
def test_an_entry_is_added_and_all_else_kept(workspace, existing):
    before = workspace.write("risks.yml", existing.encode()).load().acceptances
    reason = "Order #12: “no”\n- case: other"
    data = with_entry(existing.encode(), ["007", "1e3"], reason=reason, owner="@a/b", expires=DAY, check="calls: x")
    after = workspace.write("risks.yml", data).load().acceptances
    assert after[:-2] == before
    assert [(it.case, it.reason, it.owner, it.expires, it.check) for it in after[-2:]] == [
        (case, reason, "@a/b", DAY, "calls: x") for case in ("007", "1e3")
    ]
    assert data.count(b"# mine") == existing.count("# mine")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_file_stays_saved_as_it_was(encoding):
    data = with_entry("version: 1\r\naccepted: []\r\n".encode(encoding), ["a"], reason="Ré", owner="@o", expires=DAY)
    lines = [
        "version: 1",
        "accepted:",
        "  - case: a",
        "    reason: Ré",
        '    owner: "@o"',
        "    expires: 2027-02-15",
        "",
    ]
    assert data == "\r\n".join(lines).encode(encoding)


@pytest.mark.parametrize(("existing", "case"), [(b"accepted: [", "a"), (b"- a", "a"), (None, "a*"), (b"{}", "a")])
def test_nothing_is_written_that_would_not_load(existing, case):
    with pytest.raises(UsageError, match="Cannot add"):
        with_entry(existing, [case], reason="r", owner="o", expires=DAY)
