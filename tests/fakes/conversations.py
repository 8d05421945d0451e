"""Live conversations, as a log has them."""

import json


def conversation(id, ask, answer, *calls, **more):
    """Each call is a tool, its arguments and its result."""
    messages = [{"role": "user", "content": ask}]
    for number, (tool, args, result) in enumerate(calls):
        asked = {"id": f"call_{number}", "type": "function", "function": {"name": tool, "arguments": json.dumps(args)}}
        content = result if isinstance(result, str) else json.dumps(result)
        messages.append({"role": "assistant", "content": None, "tool_calls": [asked]})
        messages.append({"role": "tool", "tool_call_id": asked["id"], "content": content})
    return {"id": id, "messages": [*messages, {"role": "assistant", "content": answer}], **more}


def write_log(path, lines):
    path.write_text("".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines))
    return path
