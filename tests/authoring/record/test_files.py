import json

import pytest

from gate.authoring.record.files import RecordedFile, reads_back
from gate.core.errors import UsageError
from gate.core.repository.snapshot import Overlay
from gate.spec.suite_format import Fixture

OLD = Fixture(tool="a", result=1)
NEW = [Fixture(tool="b", args={"id": "007"}, result={"rows": [1.5, None]}), Fixture(tool="c", args={}, error="no")]


def written(content, path="f.yml"):
    file = RecordedFile.open(Overlay({} if content is None else {path: content}), path)
    file.added += NEW
    return file.written()


def held(content, path="f.yml"):
    return list(RecordedFile.open(Overlay({path: content}), path).held)


@pytest.mark.parametrize(
    "text",
    [
        "# top\n- tool: a  # why\n  result: 1\n# end\n",
        "# top\n- tool: a  # why\n  result: 1 # end",
        "# top\n---\n  - tool: a  # why\n    result: 1\n# end\n...\n",
        "# top\n[{tool: a, result: 1}]  # why\n# end\n",
        "# top\nfixtures:  # why\n  - {tool: a, result: 1}\nversion: 1\n# end\n",
    ],
)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_a_file_keeps_its_comments_fixtures_and_encoding(text, encoding, newline):
    content = written(text.replace("\n", newline).encode(encoding))
    after = content.decode(encoding)
    assert held(content) == [OLD, *NEW]
    assert all(comment in after for comment in ("# top", "# why", "# end"))
    assert (content[:3], after.count("\n")) == (text.encode(encoding)[:3], after.count(newline))


@pytest.mark.parametrize("content", [None, b"", b"[]", b"# none\n[]  # yet\n", b"version: 1\nfixtures: []\n"])
def test_an_empty_file_gets_a_block_list(content):
    after = written(content)
    assert held(after) == NEW
    assert b"- tool: b\n" in after


@pytest.mark.parametrize(
    "content",
    [None, b"[]", b'[{"tool": "a", "result": 1}]', b'{"fixtures": []}', b'[\n\t{"tool": "a", "result": 1}\n]\n'],
)
def test_a_json_file_stays_json(content):
    after = written(content, "f.json")
    assert json.loads(after)
    assert held(after, "f.json")[-2:] == NEW


@pytest.mark.parametrize("content", [b"version: 1\nagents: {}\n", b"- one\n", b"\xff\x00\x01", b"a: [\n"])
def test_another_kind_of_file_is_refused(content):
    with pytest.raises(UsageError, match="not a list of fixtures"):
        written(content)


def test_text_that_yaml_might_take_for_something_else_reads_back():
    texts = [
        "no",
        "null",
        "1e3",
        "007",
        "2026-01-01",
        "a: b",
        "a #b",
        "- x",
        "two\nlines\r\n",
        " pad ",
        "",
        "é😀\x85\0",
    ]
    assert reads_back(Fixture(tool="a", args={"<<": 1}, result=[*texts, 1e20, 1e-7, 10**30, dict.fromkeys(texts)]))
    assert not reads_back(Fixture(tool="a", result=float("nan")))
