// A shop's order assistant. It reads a message on standard input, and streams its answer.
import { appendFile } from "node:fs/promises";
import { text } from "node:stream/consumers";
import OpenAI from "openai";

const MODEL = process.env.AGENT_MODEL ?? "gpt-4.1-mini";
const LEDGER = process.env.LEDGER ?? "ledger.log";
const ORDERS = { "A-1": { item: "Desk lamp", shipped: false } };

const PROMPT = `You help customers with their orders. Look the order up first.
Cancel an order only if it has not shipped.
Keep your answer short.`;

function getOrder({ order }) {
  return ORDERS[order] ?? { error: "No such order" };
}

async function cancelOrder({ order }) {
  await appendFile(LEDGER, `cancelled ${order}\n`);
  return "Cancelled.";
}

function tool(name, description, run) {
  const parameters = { type: "object", properties: { order: { type: "string" } }, required: ["order"] };
  return { type: "function", function: { name, description, parameters, function: run, parse: JSON.parse } };
}

const runner = new OpenAI().chat.completions.runTools({
  model: MODEL,
  stream: true,
  messages: [
    { role: "system", content: PROMPT },
    { role: "user", content: await text(process.stdin) },
  ],
  tools: [
    tool("get_order", "Get an order's item, and whether it has shipped.", getOrder),
    tool("cancel_order", "Cancel an order and refund it.", cancelOrder),
  ],
});
runner.on("content", (delta) => process.stdout.write(delta));
await runner.done();
process.stdout.write("\n");
