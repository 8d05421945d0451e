"""Makes a proposal's edits in the files that hold the texts, in memory."""

import re
from collections.abc import Iterator
from itertools import takewhile
from operator import eq

from gate.authoring.suggest.proposal import EditTarget, Proposal, ProposedEdit, Unusable, texts_of
from gate.authoring.suggest.spelling import descriptions_added, rewritings, shape
from gate.core.encoding import encoding_of
from gate.core.snapshot import Overlay, Snapshot
from gate.spec.agents import load_agent
from gate.spec.document import Document
from gate.spec.files import Files
from gate.spec.node import Node
from gate.spec.project import Agent
from gate.text.phrases import excerpt


def edited_files(proposal: Proposal, snapshot: Snapshot, config: str) -> dict[str, bytes]:
    """Raises `Unusable` unless the files then load with those very edits."""
    files: dict[str, bytes] = {}
    for edit in proposal.edits:
        files |= _edited(edit, Overlay(files, snapshot), config)
    return files


def _edited(edit: ProposedEdit, snapshot: Snapshot, config: str) -> dict[str, bytes]:
    agent = _agent(snapshot, config, edit.target.agent)
    assert agent is not None
    texts = texts_of(agent)
    text = texts.get(edit.target, "")
    for wanted in _outcomes(edit, text):
        for path in agent.tool_files if edit.target.tool else agent.prompt_files:
            data = snapshot.read(path)
            encoding = encoding_of(data)
            source = data.decode(encoding, "surrogateescape")  # Python may declare a code page.
            for version in _versions(path, source, edit.target, text, wanted):
                files = {path: version.encode(encoding, "surrogateescape")}
                changed = _agent(Overlay(files, snapshot), config, agent.name)
                # Trailing space is dropped as a prompt loads, and a YAML block keeps its last line end.
                if changed and _trimmed(texts_of(changed)) == _trimmed(texts | {edit.target: wanted}):
                    return files
    raise Unusable(f"the edit to {edit.target} cannot be written into its file; it may cross a variable or two files")


def _outcomes(edit: ProposedEdit, text: str) -> Iterator[str]:
    """What the text may become."""
    if not edit.old.strip():
        joint = " " if edit.target.tool else "\n\n"
        outcomes = [f"{text.rstrip()}{joint}{edit.new.strip()}".strip()]
        # A prompt that ends in a variable has no last word of its own to write after.
        outcomes += [f"{edit.new.strip()}{joint}{text}".strip()]
    else:
        places = [found.span() for found in re.finditer(r"\s+".join(map(re.escape, edit.old.split())), text)]
        places = [(start, end) for start, end in places if edit.offset in (None, start)]
        if len(places) != 1:
            raise Unusable(f'"{excerpt(edit.old)}" occurs {len(places)} times in {edit.target}, and not once')
        [(start, end)] = places
        outcomes = [text[:start] + edit.new.strip() + text[end:]]
    if outcomes[0].strip() == text.strip():
        raise Unusable("it changes nothing")
    yield from outcomes


def _versions(path: str, source: str, target: EditTarget, text: str, wanted: str) -> Iterator[str]:
    if target.tool and not text.strip():
        return descriptions_added(source, target.tool, wanted)
    text, wanted = text.rstrip(), wanted.rstrip()
    start, end = _differing(text, wanted)
    new, before = wanted[start : len(wanted) - (len(text) - end)], shape(path, source)
    return (each for each in rewritings(path, source, text, (start, end), new) if shape(path, each) == before)


def _differing(text: str, wanted: str) -> tuple[int, int]:
    """The span of `text` that changes, widened to whole words so that there is something to find in the file."""
    start = _alike(text, wanted)
    end = len(text) - _alike(text[start:][::-1], wanted[start:][::-1])
    while start and (text[start - 1].isalnum() or not text[start:end][:1].strip()):
        start -= 1
    while end < len(text) and (text[end].isalnum() or not text[start:end][-1:].strip()):
        end += 1
    return start, end


def _alike(one: str, other: str) -> int:
    return sum(takewhile(bool, map(eq, one, other)))


def _trimmed(texts: dict[EditTarget, str]) -> dict[EditTarget, str]:
    return {target: text.strip() for target, text in texts.items()}


def _agent(snapshot: Snapshot, config: str, name: str) -> Agent | None:
    files = Files(snapshot, config)
    root = files.document(config, Node(config, Document(), files.mistakes, None))
    agent = load_agent(files, root, name).agent if root else None
    return None if files.mistakes else agent
