"""The same job in pydantic-evals: python peer.py DATASET MODEL CONCURRENCY. Exits with 1 unless all pass."""

import json
import sys
from pathlib import Path

from openai import AsyncOpenAI
from pydantic_evals import Dataset

path, model, concurrency = sys.argv[1:]
prompt, tools = Path("system.md").read_text(encoding="utf-8"), Path("tools.json")
offered = {"tools": json.loads(tools.read_bytes())} if tools.exists() else {}
client = AsyncOpenAI()


async def answer(question: str) -> str:
    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": question}]
    completion = await client.chat.completions.create(model=model, messages=messages, **offered)
    return completion.choices[0].message.content


dataset = Dataset[str, str, None].from_file(path)
report = dataset.evaluate_sync(answer, max_concurrency=int(concurrency), progress=False)
report.print()
sys.exit(len(report.cases) != len(dataset.cases) or report.averages().assertions != 1)
