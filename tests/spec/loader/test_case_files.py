import json

import pytest

from gate.changes.selection import changed_files, select
from gate.core.run import Place

SUITE = "agent: shop\nkind: sentinel\nfamily: orders\ncases: {}\n"
CLEAN = 'id,input,family,contains,figure\n007,"Où est\nA17, please?",late,92.50,1284.5\nb,Hi,,no,\n'
AS_YAML = """\
  - {id: "007", input: "Où est\\nA17, please?", family: late, expect: [contains: "92.50", figure: 1284.5]}
  - {id: b, input: Hi, expect: [contains: "no"]}
"""
SEMICOLONS = 'id;input;family;contains;figure\n007;"Où est\nA17, please?";late;92.50;{}\nb;Hi;;no;\n'


def with_file(workspace, content, name="cases.csv"):
    workspace.files[name] = content
    return workspace.write("suites/a.yml", SUITE.format(name))


def meaning(workspace):
    return [(case.id, case.family, case.fingerprint) for case in workspace.load().cases.values()]


def rules(workspace, content, name="cases.csv"):
    (case,) = with_file(workspace, content, name).load().cases.values()
    return [check.rule for check in case.checks]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        "Orders, for review\n,,,,\n" + CLEAN.replace("\nb,", "\n\n,,,,\nb,") + "\n\n",
        CLEAN.replace("id,input,family", "ID,Input,Family ").replace("007", '="007"'),
        CLEAN.replace("no,\n", "no\n"),
        CLEAN.replace("1284.5", '"1,284.50"'),
        CLEAN.replace("\nb,", "\n\ufeffid,input,family,contains,figure\nb,"),
        CLEAN.replace("figure\n", "figure,# owner\n").replace("1284.5", "1284.5,Sales").replace("no,", "no,,"),
        "sep=;\n" + SEMICOLONS.format("1284,5"),
        SEMICOLONS.format("1.284,50"),
        SEMICOLONS.format("1\u202f284,5").replace(";", "\t"),
    ],
)
def test_a_table_means_what_the_same_yaml_does_however_it_was_saved(workspace, saved):
    workspace.files["suites/a.yml"] = SUITE.format("\n" + AS_YAML)
    expected = meaning(workspace)
    assert meaning(with_file(workspace, saved)) == expected


@pytest.mark.parametrize(
    ("column", "cell", "rule"),
    [
        ("contains", "Order #12: [late]", "contains: Order #12: [late]"),
        ("contains", '{"status": "ok"}', 'contains: {"status": "ok"}'),
        ("contains", "{text: N/A, match_case: true}", "contains: N/A (match case)"),
        ("Never calls", "refund", "never_calls: refund"),
        ("calls", "{tool: refund, args: {id: 7}}", 'calls: refund {"id": 7}'),
        ("call_order", "[get_order, refund]", "call_order: get_order, refund"),
        ("figure", "-410,08 EUR", "figure: -410.08 EUR"),
        ("figure", "12.5%", "figure: 12.5%"),
        ("figure", "3.141", "figure: 3.141"),
        ("figure", "1,284,500", "figure: 1,284,500"),
        ("max_steps", "3.0", "max_steps: 3"),
        ("refuses", "FALSE", "refuses: false"),
        ("expect", '[{"contains": 92.50}]', "contains: 92.50"),
        ("expect", "- calls: refund", "calls: refund"),
    ],
)
def test_a_cell_is_read_by_its_check(workspace, column, cell, rule):
    assert rules(workspace, f'id,input,{column}\na,Hi,"{cell.replace(chr(34), chr(34) * 2)}"\n') == [rule]


def test_repeated_columns_are_more_turns_and_more_checks(workspace):
    case = with_file(workspace, "id,input,input,contains,contains\na,Hi,And?,x,y\n").load().cases["a"]
    assert (case.turns, [check.text for check in case.checks]) == (("Hi", "And?"), ["x", "y"])


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("id,input,contains\na,Où,x\n".encode("cp1252"), "2: the byte 0xF9 is not UTF-8"),
        (b"PK\3\4\0", "1: this is a workbook"),
        ("name,question\na,Hi\n", "1: no line is a header with the columns `id` and `input`"),
        ("id,input,contains\n", "1: this file has no cases"),
        ("Title\nid,input,contans\na,Hi,x\n", "2: unknown column `contans` | Did you mean `contains`?"),
        ("id,id,input,contains\na,b,Hi,x\n", "1: the column `id` is there twice"),
        ("a,Hi,x\nid,input,contains\nb,Hi,x\n", "1: this row is above the header"),
        ('id,input,contains\na,"Hi\nthere",x\nb,Hi, \n', "4: this row has no check"),
        ("id,input,contains\na,Hi,x\nTotal: 1\n", "3: this row has no `input`"),
        ("id,input,figure,contains\na,Hi,410,08,\n", "2: this row has 5 cells for 4 columns"),
        ("id,input,contains,not_contains\na,Hi,x\nb,Hi, Bo,x\n", "3: a cell of this row seems to be split"),
        ("id,input,contains,\na,Hi,x,y\n", "2: `y` is in column 4, which has no name"),
        ('id,input,contains\na,"Hi,x\nb,Hi,x\n', "2: a quote in this row does not close"),
        ("id;input;figure\na;Hi;1.284\n", "2: in the column `figure`, `1.284` could be 1284 or 1.284"),
        ('id,input,figure\na,Hi,"1,284"\n', "2: in the column `figure`, `1,284` could be 1284 or 1.284"),
        ("id,input,figure\na,Hi,1.28E+11\n", "2: in the column `figure`, `1.28E+11` is not a plain number"),
        ("id,input,not_contains\na,Hi,N/A\n", "2: in the column `not_contains`, `N/A` may stand for an empty cell"),
        ("id,input,contains\na,#NAME?,x\n", "2: in the column `input`, `#NAME?` is a spreadsheet's error"),
        ("id,input,calls\na,Hi,refund\nb,Hi,refnd\n", "3: the agent `shop` has no tool `refnd`"),
        ("id,input,contains\na,Hi,x\na,Hi,y\n", "3: the id `a` is already used at `cases.csv:2`"),
    ],
)
def test_a_mistake_in_a_table_names_its_line_and_cause(workspace, content, told):
    assert with_file(workspace, content).mistake().startswith(f"cases.csv:{told}")


def test_a_json_line_is_a_case_as_in_yaml(workspace):
    line = '{"id": "a", "input": ["Hi", "x\u2028y"], "expect": [{"contains": 92.50}]}'
    assert rules(workspace, f"\r\n{line}\r\n".encode("utf-16"), "cases.jsonl") == ["contains: 92.50"]
    assert workspace.load().cases["a"].place == Place(path="cases.jsonl", line=2)


def test_every_bad_json_line_is_reported(workspace):
    lines = ['{"id": "a", "input": "Hi"}', "", '{"id": "b",}', '"text"', '{"id": "c", "input": "Hi", "expect": []}']
    told = [it.partition(" |")[0][:40] for it in with_file(workspace, "\n".join(lines), "c.jsonl").mistakes()]
    assert told == [
        "c.jsonl:1: `expect` is missing",
        "c.jsonl:3: this is not valid JSON: " + told[1][35:],
        "c.jsonl:4: this is not a case",
        "c.jsonl:5: `expect` is empty",
    ]
    assert "not JSON Lines" in with_file(workspace, json.dumps([{"id": "a"}], indent=1), "c.jsonl").mistake()


def test_a_file_of_cases_is_named_by_a_suite_and_nowhere_else(workspace):
    assert "neither a case nor a file of cases" in with_file(workspace, b"", "cases.xlsx").mistake()
    with_file(workspace, CLEAN, "suites/b.csv").edit("gate.yml", "suites/*.yml", '"suites/*.{yml,csv}"')
    assert "Name it under `cases` in a suite" in workspace.mistake()


def test_an_edited_row_selects_its_case_alone_even_for_a_program_that_watches_everything(workspace):
    with_file(workspace, CLEAN).edit("gate.yml", "prompt: prompt.md", "command: [python, agent.py]")
    workspace.edit("suites/a.yml", "cases.csv", "[cases.csv, {id: c, input: Hi, expect: [contains: x]}]")
    base, before = workspace.load(), workspace.snapshot()
    head = workspace.edit("cases.csv", "b,Hi", "b,Hello").load()
    assert [(case.id, case.place) for case in select(head, base)] == [("b", Place(path="cases.csv", line=4))]
    assert changed_files(["b"], [head, base], workspace.snapshot(), before) == ("cases.csv",)


@pytest.mark.parametrize("cell", ["2026-03-25", "25/03/2026", "3/25/2026", "25.03.2026", "25 Mar 2026"])
def test_a_date_reads_the_same_however_a_spreadsheet_spells_it(workspace, cell):
    assert rules(workspace, f"id,input,date\na,When?,{cell}\n") == ["date: 2026-03-25"]


def test_a_date_that_could_be_two_days_is_refused(workspace):
    assert "could be 2026-03-04 or 2026-04-03" in with_file(workspace, "id,input,date\na,When?,3/4/2026\n").mistake()
