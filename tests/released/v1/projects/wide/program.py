import json
import os
import socket
import sys


def answer(message):
    with open("tools.json") as file:
        tools = json.load(file)
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": str(message)}]
    body = json.dumps({"model": "own", "messages": messages, "tools": tools})
    host, _, path = os.environ["OPENAI_BASE_URL"].removeprefix("http://").partition("/")
    head = f"POST /{path}/chat/completions HTTP/1.0\r\nHost: {host}\r\nContent-Type: application/json\r\n"
    head += f"Authorization: Bearer {os.environ['OPENAI_API_KEY']}\r\nContent-Length: {len(body)}\r\n\r\n"
    with socket.create_connection(tuple(host.split(":"))) as connection:
        connection.sendall((head + body).encode())
        reply = connection.makefile().read().partition("\n\n")[2]
    return json.loads(reply)["choices"][0]["message"]["content"]


def search(**arguments):
    return {"id": "C-1042", "hits": [{"id": "N-1"}]}


if __name__ == "__main__":
    print(answer(sys.stdin.read()))
