"""An edit reaches the file however the prompt is written, and git takes the patch."""

import json

import pytest

from gate.authoring.suggest.editing import edited_files, unified_diff
from gate.authoring.suggest.proposal import EditTarget, Proposal, ProposedEdit, Unusable, texts_of
from gate.core.repository.git import Folder
from gate.core.repository.snapshot import Overlay
from gate.spec.load import load_project
from tests.fakes.repo import Repo

PROMPT = 'You\'re a café clerk.\n\nSay "$12.5 million" and stop.\nBe brief.'
LINES = PROMPT.split("\n")
INDENTED = "".join(f"    {line}\n" if line else "\n" for line in LINES)
HOMES = {
    "text": ("p.md", PROMPT + "\n"),
    "no-last-newline": ("a prompt.txt", PROMPT),
    "crlf-bom": ("pé.md", ("\ufeff" + PROMPT + "\n").replace("\n", "\r\n")),
    "utf-16": ("p.md", PROMPT.encode("utf-16")),
    "block": ("p.yml#a.b", f"# kept\nother: Be brief.\na:\n  b: |\n{INDENTED}z: 1\n"),
    "block-crlf": ("p.yml#a", f"a: |-\n{INDENTED}z: 1 # kept\n".replace("\n", "\r\n")),
    "folded": ("p.yml#a", f'a: >\n  {LINES[0]}\n\n\n  Say "$12.5\n  million" and stop.\n\n  Be brief.\nz: 1 # kept\n'),
    "plain": ("p.yml#a", f"a: {LINES[0]}\n\n\n  {LINES[2]}\n\n  Be brief. # kept\n"),
    "single": ("p.yml#a", f"a: 'You''re a café clerk.\n\n\n  {LINES[2]}\n\n  Be brief.' # kept\n"),
    "json": ("p.json#a", json.dumps({"other": PROMPT, "a": PROMPT, "z": "kept"}, indent="\t")),
    "triple": ("p.py#P", f'OTHER = "Be brief."  # kept\nP = """{PROMPT}"""\n'),
    "dedent": ("p.py#P", f'from textwrap import dedent\nP = dedent("""\n{INDENTED}""")  # kept\n'),
    "joined": (
        "p.py#P",
        'P = (\n  "You\'re a café clerk.\\n\\nSay \\"$12.5 "\n  "million\\" and stop.\\nBe brief."\n)\n',
    ),
    "repr": ("p.py#P", f"P = {PROMPT!r}\n"),
    "f-string": ("p.py#P", f'WHO = "clerk"\nP = f"""{PROMPT.replace("clerk", "{WHO}")}"""\n'),
    "template-literal": ("p.ts#P", f"const who = 'clerk'; // kept\nconst P = `{PROMPT.replace('clerk', '${who}')}`;\n"),
    "script-string": ("p.js#P", f"export const P = {json.dumps(PROMPT)};\n"),
    "latin-1": ("p.py#P", f'# coding: latin-1\nP = """{PROMPT}"""\n'.encode("latin-1")),
}
AWKWARD = 'Note: it\'s "{x}" # \\n \'\'\' """'
EDITS = {
    "replace": ("$12.5 million", "$<amount>", PROMPT.replace("$12.5 million", "$<amount>")),
    "add": ("", "Cite the source.", f"{PROMPT}\n\nCite the source."),
    "remove": ("and stop", "", PROMPT.replace("and stop", "")),
    "awkward": ("Be brief.", AWKWARD, PROMPT.replace("Be brief.", AWKWARD)),
}


def project(name, content, more=""):
    config = f"version: 1\nmodel: m\nagents:\n  a:\n    prompt: {name}\n{more}"
    return {
        "gate.yml": config.encode(),
        name.partition("#")[0]: content.encode() if isinstance(content, str) else content,
    }


def edit(files, target, old, new):
    return edited_files(Proposal("rule", "", (ProposedEdit(target, old, new),)), Overlay(files), "gate.yml")


@pytest.mark.parametrize("home", HOMES)
@pytest.mark.parametrize("change", EDITS)
def test_an_edit_is_written_where_the_prompt_lives(home, change):
    old, new, wanted = EDITS[change]
    files = project(*HOMES[home])
    [(path, content)] = edit(files, EditTarget("a"), old, new).items()
    assert load_project(Overlay(files | {path: content}), "gate.yml").agents["a"].prompt == wanted
    for kept in (b"kept", b"other: Be brief.", b'OTHER = "Be brief."'):
        assert (kept in content) == (kept in files[path])


@pytest.mark.parametrize("home", ["text", "no-last-newline", "crlf-bom", "utf-16", "block-crlf", "json", "latin-1"])
def test_git_applies_the_patch(home, tmp_path):
    files, repo = project(*HOMES[home]), Repo(tmp_path)
    for path, content in files.items():
        (tmp_path / path).write_bytes(content)
    repo.git("init", "-q")
    changed = edit(files, EditTarget("a"), "", "Cite the source.")
    (tmp_path / "x.patch").write_bytes(unified_diff({path: (files[path], new) for path, new in changed.items()}))
    repo.git("apply", "x.patch")
    assert {path: Folder(tmp_path).read(path) for path in changed} == changed


TOOLS = {
    "t.json": json.dumps(
        [
            {"name": "one", "description": "Looks up."},
            {"name": "two", "description": "Looks up.", "parameters": {"properties": {"q": {"description": "Text."}}}},
            {"name": "bare"},
        ],
        indent=2,
    ),
    "t.yml": (
        "- {name: one, description: Looks up.}\n- name: two\n  description: Looks up.\n"
        "  parameters: {properties: {q: {description: Text.}}}\n- name: bare\n"
    ),
}


@pytest.mark.parametrize("name", TOOLS)
@pytest.mark.parametrize("target", [EditTarget("a", "two"), EditTarget("a", "two", "q"), EditTarget("a", "bare")])
def test_only_that_description_changes(name, target):
    files = project("p.md", "Help.", f"    tools: {name}\n") | {name: TOOLS[name].encode()}
    before, after = (
        texts_of(load_project(Overlay(each), "gate.yml").agents["a"])
        for each in (files, files | edit(files, target, "", "Takes: a name, or a ticker."))
    )
    assert after == before | {target: f"{before[target]} Takes: a name, or a ticker.".strip()}


def test_a_prompt_that_ends_in_a_variable_is_added_to_at_its_start():
    files = project("p.md", "Today is {{day}}", "    variables: {day: Monday}\n")
    assert edit(files, EditTarget("a"), "", "Be brief.") == {"p.md": b"Be brief.\n\nToday is {{day}}"}
    with pytest.raises(Unusable, match="cannot be written into its file"):
        edit(files, EditTarget("a"), "Monday", "Friday")


@pytest.mark.parametrize(("old", "why"), [("Be", "occurs 2 times"), ("Go", "occurs 0 times"), ("kind", "nothing")])
def test_an_edit_must_say_where_it_goes(old, why):
    with pytest.raises(Unusable, match=why):
        edit(project("p.md", "Be kind. Be brief."), EditTarget("a"), old, "kind")


def test_an_edit_reaches_an_included_template():
    files = project("a.j2", 'Hello.\n{% include "b.j2" %}') | {"b.j2": b"{# Tone #}\nBe brief.\n"}
    assert edit(files, EditTarget("a"), "brief", "exact") == {"b.j2": b"{# Tone #}\nBe exact.\n"}


def test_an_edit_cannot_become_code_in_a_script():
    files = project("a.ts#P", "import { tone } from './b'; const P = `Hi. ${tone}`") | {
        "b.ts": b"export const tone = `Be brief.`"
    }
    assert edit(files, EditTarget("a"), "brief", "`${1}`") == {"b.ts": rb"export const tone = `Be \`\${1}\`.`"}
