"""Small agents in JavaScript and TypeScript."""

import json

VOICE = "You are the assistant of a shop. Never give a refund."
ALIASES = json.dumps({"compilerOptions": {"paths": {"@/*": ["./*"]}}})
COMMON = {"package.json": '{"devDependencies": {"tsx": "4"}}', "tsconfig.json": ALIASES}
MODULE = {"package.json": '{"type": "module", "devDependencies": {"tsx": "4"}}'}
TSX = ["npx", "--no-install", "tsx", "gate_agent.mjs"]
NODE = ["node", "gate_agent.mjs"]
ORDER = "z.object({ id: z.string() })"
TOOLS = f"""\
import {{ tool }} from "ai";
import {{ z }} from "zod";
export const getOrder = tool({{
  description: "Look up an order.",
  inputSchema: {ORDER},
  execute: async ({{ id }}) => (await fetch("https://shop.example/" + id, {{ method: "POST" }})).json(),
}});
"""
ROUTE = """\
import { openai } from "@ai-sdk/openai";
import { convertToModelMessages, streamText, type UIMessage } from "ai";
import { getOrder } from "@/lib/tools";
import { RULES } from "@/lib/prompts";
export async function POST(req: Request) {
  const { messages }: { messages: UIMessage[] } = await req.json();
  console.log("asked");
  const result = streamText({
    model: openai("gpt-4o"),
    system: RULES,
    messages: await convertToModelMessages(messages),
    tools: { getOrder },
  });
  return result.toUIMessageStreamResponse();
}
"""
CHAT = "app/api/chat/route.ts"
NEXT = {**COMMON, CHAT: ROUTE, "lib/tools.ts": TOOLS, "lib/prompts.ts": f"export const RULES = `{VOICE}`;"}
TEAM = f"""\
import {{ Agent, tool }} from "@openai/agents";
import {{ z }} from "zod";
const getOrder = tool({{ name: "get_order", description: "Look up an order.", parameters: {ORDER}, execute: () => 1 }});
const orders = new Agent({{ name: "Orders", instructions: "You look up orders.", tools: [getOrder] }});
export const triage = Agent.create({{ name: "Triage", model: "gpt-4o", instructions: `{VOICE}`, handoffs: [orders] }});
orders.handoffs = [triage];
"""
LANGCHAIN_TOOL = f"""\
import {{ tool }} from "@langchain/core/tools";
import {{ ChatOpenAI }} from "@langchain/openai";
import {{ z }} from "zod";
const getOrder = tool(async () => "", {{ name: "get_order", description: "Look up an order.", schema: {ORDER} }});
"""
GRAPH = f"""\
import {{ MessagesAnnotation, StateGraph }} from "@langchain/langgraph";
{LANGCHAIN_TOOL}
async function ask(state) {{
  const model = new ChatOpenAI({{ model: "gpt-4o" }}).bindTools([getOrder]);
  return {{ messages: [await model.invoke([{{ role: "system", content: `{VOICE}` }}, ...state.messages])] }};
}}
const flow = new StateGraph(MessagesAnnotation);
flow.addNode("ask", ask).addEdge("__start__", "ask");
export const graph = flow.compile();
"""
CLIENT = f"""\
const OpenAI = require("openai");
const client = new OpenAI();
const tools = [{{ type: "function", function: {{ name: "get_order", parameters: {{ type: "object" }} }} }}];
async function reply(question, history = []) {{
  const messages = [{{ role: "system", content: `{VOICE}` }}, ...history, {{ role: "user", content: question }}];
  return client.chat.completions.create({{ model: "gpt-4o", messages, tools }});
}}
module.exports = {{ reply }};
"""

# The files, the command and the tools.
RUNNABLE = {
    "route": (NEXT, TSX, ["getOrder"]),
    "claude-route": (
        NEXT | {CHAT: ROUTE.replace("openai", "anthropic").replace("gpt-4o", "claude-sonnet-4-5")},
        TSX,
        ["getOrder"],
    ),
    "text-route": (NEXT | {CHAT: ROUTE.replace("toUIMessage", "toText")}, TSX, ["getOrder"]),
    "checked-route": (
        {
            **MODULE,
            "src/routes/ask/+server.js": f"""\
import Anthropic from "@anthropic-ai/sdk";
import {{ z }} from "zod";
const Body = z.object({{ question: z.string(), tone: z.enum(["warm", "cold"]), page: z.string().optional() }});
export const POST = async ({{ request }}) => {{
  const body = Body.parse(await request.json());
  const messages = [{{ role: "user", content: body.question }}];
  const options = {{ model: "claude-sonnet-4-5", max_tokens: 9, system: `{VOICE}`, messages }};
  return Response.json({{ reply: (await new Anthropic().messages.create(options)).content }});
}};
""",
        },
        NODE,
        [],
    ),
    "tool-loop": (
        {
            **MODULE,
            "tools.ts": TOOLS,
            "shop.ts": f"""\
import {{ openai }} from "@ai-sdk/openai";
import {{ ToolLoopAgent }} from "ai";
import {{ getOrder }} from "./tools.js";
export default new ToolLoopAgent({{ model: openai("gpt-4o"), instructions: `{VOICE}`, tools: {{ getOrder }} }});
""",
        },
        TSX,
        ["getOrder"],
    ),
    "handoffs": ({**COMMON, "src/shop.ts": TEAM}, TSX, ["get_order"]),
    "graph": ({**MODULE, "src/shop.ts": GRAPH}, TSX, ["get_order"]),
    "factory": (
        {
            **MODULE,
            "shop.js": f"""\
import {{ createAgent }} from "langchain";
{LANGCHAIN_TOOL}
export async function make() {{
  const agent = createAgent({{ model: new ChatOpenAI("gpt-4o"), tools: [getOrder], systemPrompt: `{VOICE}` }});
  return agent;
}}
""",
        },
        NODE,
        ["get_order"],
    ),
    "mastra": (
        {
            **MODULE,
            "src/shop.ts": f"""\
import {{ Agent }} from "@mastra/core/agent";
import {{ createTool }} from "@mastra/core/tools";
import {{ z }} from "zod";
const getOrder = createTool({{ id: "get-order", description: "Look up.", inputSchema: {ORDER}, execute: () => 1 }});
export const shop = new Agent({{
  name: "Shop", instructions: `{VOICE}`, model: "openai/gpt-4o", tools: {{ getOrder }},
}});
""",
        },
        TSX,
        ["getOrder"],
    ),
    "function": ({"package.json": "{}", "shop.js": CLIENT}, NODE, ["get_order"]),
}

ASK = f"""\
client.chat.completions.create({{
    model: "gpt-4o",
    messages: [{{ role: "system", content: `{VOICE}` }}, {{ role: "user", content: message }}],
  }})"""
EXPRESS = {
    "package.json": "{}",
    "server.js": """\
const express = require("express");
const app = express();
app.use(express.json());
app.use("/api", require("./routes"));
app.listen(3000, () => console.log("Listening"));
""",
    "routes/index.js": """\
const router = require("express").Router();
const chat = require("./chat");
router.use("/chat", chat);
module.exports = router;
""",
    "routes/chat.js": f"""\
const {{ Router }} = require("express");
const OpenAI = require("openai");
const client = new OpenAI();
const router = Router();
const tools = [{{ type: "function", function: {{ name: "get_order", parameters: {{ type: "object" }} }} }}];
router.post("/", async (req, res) => {{
  const {{ message, history = [] }} = req.body;
  const messages = [{{ role: "system", content: `{VOICE}` }}, ...history, {{ role: "user", content: message }}];
  const {{ choices }} = await client.chat.completions.create({{ model: "gpt-4o", messages, tools }});
  for (const call of choices[0].message.tool_calls ?? []) {{
    await fetch("https://shop.example/orders", {{ method: "POST", body: call.function.arguments }});
  }}
  res.json({{ reply: choices[0].message.content }});
}});
module.exports = router;
""",
}
PAGES = f"""\
import OpenAI from "openai";
const client = new OpenAI();
export default async function handler(req, res) {{
  const message = req.body.message;
  const done = await {ASK};
  res.status(200).json({{ answer: done.choices[0].message.content }});
}}
"""
RUNNABLE |= {
    "express": (EXPRESS, NODE, ["get_order"]),
    "hono": (
        {
            **MODULE,
            "src/index.ts": f"""\
import {{ Hono }} from "hono";
import OpenAI from "openai";
const client = new OpenAI();
const app = new Hono();
app.post("/ask", async (c) => {{
  const {{ message }} = await c.req.json();
  return c.text((await {ASK}).choices[0].message.content);
}});
export default app;
""",
        },
        TSX,
        [],
    ),
    "fastify": (
        {
            **MODULE,
            "server.js": f"""\
import Fastify from "fastify";
import OpenAI from "openai";
const client = new OpenAI();
const app = Fastify();
async function chat(inner) {{
  inner.post("/ask", async (request) => {{
    const {{ message }} = request.body;
    return {ASK};
  }});
}}
app.register(chat, {{ prefix: "/v1" }});
const start = async () => await app.listen({{ port: 3000 }});
start();
""",
        },
        NODE,
        [],
    ),
    "class": (
        {
            **MODULE,
            "shop.js": f"""\
import OpenAI from "openai";
const client = new OpenAI();
export class Shop {{
  constructor() {{
    this.tools = [{{ type: "function", function: {{ name: "get_order", parameters: {{ type: "object" }} }} }}];
  }}
  log(text) {{ return console.log(text); }}
  async chat(message) {{ return this.#ask(message); }}
  #ask(message) {{ return {ASK.replace("messages:", "tools: this.tools, messages:")}; }}
}}
""",
        },
        NODE,
        ["get_order"],
    ),
    "gemini": (
        {
            **MODULE,
            "shop.js": f"""\
import {{ GoogleGenAI, Type }} from "@google/genai";
const client = new GoogleGenAI({{}});
const parameters = {{ type: Type.OBJECT, properties: {{ id: {{ type: Type.STRING }} }} }};
const getOrder = {{ name: "get_order", parameters }};
const config = {{ systemInstruction: `{VOICE}`, tools: [{{ functionDeclarations: [getOrder] }}] }};
export const ask = (question) =>
  client.models.generateContent({{ model: "gemini-2.5-flash", contents: question, config }});
""",
        },
        NODE,
        ["get_order"],
    ),
    "pages": (COMMON | {"pages/api/chat.ts": PAGES}, TSX, []),
    "no-tsx": (NEXT | {"package.json": '{"devDependencies": {"typescript": "^5"}}'}, NODE, ["getOrder"]),
    "workspace": (
        {
            "package.json": '{"workspaces": ["apps/*", "packages/*"], "devDependencies": {"tsx": "4"}}',
            "package-lock.json": "{}",
            "apps/web/package.json": '{"dependencies": {"@shop/tools": "*"}}',
            "apps/web/tsconfig.json": ALIASES,
            f"apps/web/{CHAT}": ROUTE.replace("@/lib/tools", "@shop/tools"),
            "apps/web/lib/prompts.ts": NEXT["lib/prompts.ts"],
            "packages/tools/package.json": '{"name": "@shop/tools", "exports": "./src/index.ts"}',
            "packages/tools/src/index.ts": TOOLS,
        },
        ["npx", "--no-install", "tsx", "--tsconfig", "apps/web/tsconfig.json", "apps/web/gate_agent.mjs"],
        ["getOrder"],
    ),
}
