"""The same job in pydantic-evals: python peer.py DATASET MODEL PROMPT CONCURRENCY. Exits with 1 unless all pass."""

import sys

from openai import AsyncOpenAI
from pydantic_evals import Dataset

path, model, prompt, concurrency = sys.argv[1:]
client = AsyncOpenAI()


async def answer(question: str) -> str:
    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": question}]
    completion = await client.chat.completions.create(model=model, messages=messages)
    return completion.choices[0].message.content


dataset = Dataset[str, str, None].from_file(path)
report = dataset.evaluate_sync(answer, max_concurrency=int(concurrency), progress=False)
report.print()
sys.exit(len(report.cases) != len(dataset.cases) or report.averages().assertions != 1)
