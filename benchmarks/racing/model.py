"""A loopback model that takes 200 ms to repeat the user's last message. It prints its port, and ends with its input.

It stands in for GitHub too, as far as a skipped pull request needs: every GET gets an empty list.
"""

import asyncio
import json
import random
import re
import sys
from contextlib import suppress

SECONDS = 0.2


def completion(request: dict) -> dict:
    message = {"role": "assistant", "content": f"You asked: {request['messages'][-1]['content']}"}
    asked, answered = random.randrange(20, 2000), random.randrange(10, 400)  # No two cost the same, as in real use.
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": request["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": asked, "completion_tokens": answered, "total_tokens": asked + answered},
    }


async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(asyncio.IncompleteReadError, ConnectionError):
        while head := await reader.readuntil(b"\r\n\r\n"):
            body = b"[]"
            if head.startswith(b"POST"):
                request = await reader.readexactly(int(re.findall(rb"(?i)content-length: *(\d+)", head)[0]))
                body = json.dumps(completion(json.loads(request))).encode()
                await asyncio.sleep(SECONDS)
            writer.write(
                b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body)
            )
    writer.close()


async def main() -> None:
    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        print(server.sockets[0].getsockname()[1], flush=True)
        await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    asyncio.run(main())
