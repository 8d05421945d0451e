"""Files of live traffic to conversations, in flat memory."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from gate.agents.wire import load
from gate.live.drift.chat_lines import chat_conversation
from gate.live.drift.conversation import BadLine, Conversation, Keep
from gate.pipeline.score import read_lines
from gate.pipeline.transcript import BadTranscript


def read_conversations(paths: Iterable[Path], keep: Keep = lambda id: True) -> Iterator[Conversation | BadLine]:
    """Each path is a file, a folder or `-`. Raises `UsageError` for one that cannot be opened."""
    for path in paths:
        with path.open("rb") as file:
            for number, line in read_lines(iter(file.read1, b"")):
                place = f"{path}:{number}"
                try:
                    if not isinstance(record := load(line), dict):
                        raise BadTranscript("each line must be a JSON object")
                    if conversation := chat_conversation(record, line, place, keep):
                        yield conversation
                except BadTranscript as error:
                    yield BadLine(place, str(error))
