"""Writes the script that hands the gate's messages to the user's agent, and the command that starts it."""

import json
import posixpath
import re

from gate.authoring.init.javascript.code import ScriptCode
from gate.authoring.init.javascript.entries import WayIn

_START = """\
// Hands the gate's messages to the agent, and prints its answer.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
"""
_END = """
// Standard output is the answer, so logs go to standard error.
const print = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);
process.chdir(fileURLToPath(new URL(".", import.meta.url)));
print(await textOf(await answer(JSON.parse(await text(process.stdin)))), () => process.exit(0));
"""
_REDIRECT = """
// Some providers' packages take no address from the environment.
const proxied = {
  "https://api.openai.com/v1": process.env.OPENAI_BASE_URL,
  "https://api.anthropic.com": process.env.ANTHROPIC_BASE_URL,
  "https://generativelanguage.googleapis.com": process.env.GOOGLE_GEMINI_BASE_URL,
};
const send = globalThis.fetch;
globalThis.fetch = (url, options) => {
  const start = Object.keys(proxied).find((it) => proxied[it] && String(url).startsWith(`${it}/`));
  return send(start ? String(url).replace(start, proxied[start]) : url, options);
};
"""
_HELPERS = {
    "asText(": """
function asText(messages) {
  return messages.length === 1 ? messages[0].content : messages.map((it) => `${it.role}: ${it.content}`).join("\\n\\n");
}
""",
    "withParts": """
function withParts(message) {
  return { ...message, id: randomUUID(), parts: [{ type: "text", text: message.content }] };
}
""",
    "written(": """
// The string that follows those words in the file, so that a change to it is tested.
function written(path, words) {
  return readFileSync(path, "utf8").split(words)[1]?.match(/^\\s*["'](.+?)["']/)?.[1];
}
""",
    "post(": """
function post(body) {
  const url = new URL("http://localhost/");
  const options = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  return Object.assign(new Request(url, options), { nextUrl: url });
}
""",
    "own(": """
// An error is no answer, whatever it says, so its trial fails.
async function textOfResponse(response) {
  const body = await response.text();
  const lines = [...body.matchAll(/^(?:data: ?|0:)(.*)$/gm)].map((it) => it[1]).filter((it) => it !== "[DONE]");
  if (!response.ok || /^(3:"|data: ?\\{"type":"error")/m.test(body)) {
    console.error(`The route failed, with status ${response.status}: ${body}`);
    return "";
  }
  if (!/^(data:|event:|id:|:|\\w:["{[])/.test(body)) {
    const whole = parsed(body);
    if (whole !== body || !body.startsWith('{"')) return textOf(whole);
    lines.push(...body.split("\\n"));
  }
  return lines.map(parsed).map(textOfEvent).join("");
}

function parsed(json) {
  try {
    const value = JSON.parse(json);
    return typeof value === "number" ? json : value;
  } catch {
    return json;
  }
}
""",
    "textOf(": """
function textOfEvent(event) {
  if (typeof event === "string") return event;
  if (/reasoning|thinking|tool|function|\\.done/.test(event?.type)) return "";
  const found = [event?.choices?.[0]?.delta?.content, event?.delta?.text, event?.delta, event?.text, event?.content];
  return [...found, event?.token, event?.response].find((it) => typeof it === "string") ?? "";
}

async function textOf(value) {
  if (value == null || typeof value !== "object") return String(value ?? "");
  if (value instanceof Response) return textOfResponse(value);
  if (value.error) throw value.error;
  if (Array.isArray(value)) {
    const said = value.at(-1)?.role ? value.slice(-1) : value.filter((it) => !it?.type || it.type.endsWith("text"));
    return (await Promise.all(said.map(textOf))).join("");
  }
  if (value[Symbol.asyncIterator]) {
    let all = "";
    for await (const event of value) all += ArrayBuffer.isView(event) ? Buffer.from(event) : textOfEvent(event);
    return all;
  }
  const keys = ["finalOutput", "structuredResponse", "object", "output_text", "text", "answer", "reply", "response"];
  for (const key of [...keys, "choices", "output", "result", "message", "messages", "content", "parts", "data"]) {
    const found = await value[key];
    if (found == null || (key === "object" && typeof found === "string")) continue;
    return textOf(typeof found === "function" ? await value[key]() : key === "messages" ? found.at(-1) : found);
  }
  return JSON.stringify(value);
}
""",
}
_BY_FETCH = r"@ai-sdk/|@mastra/|@google/generative-ai|@langchain/google-genai"


def adapter(scripts: ScriptCode, entry: WayIn, name: str) -> tuple[str, str]:
    """Its path and text. It is beside the entry's package.json, so that it has the same packages."""
    path, folder = entry.code.path, _folder(scripts, entry.code.path)
    target = json.dumps(f"./{posixpath.relpath(f'/{path}', f'/{folder}')}")
    # Loaded the other way, a package would be there twice.
    load = "(name) => import(name)" if _is_a_module(scripts, path) else "createRequire(import.meta.url)"
    own = "found.default ?? found" if entry.export == "default" else f"found.{entry.export}"
    lines = (f"const found = await load({target});", f"const own = {own};", *entry.lines)
    body = f"\nconst load = {load};\n\nasync function answer(messages) {{\n"
    body += "".join(f"  {line}\n" for line in lines) + "}\n"
    body += _REDIRECT * any(re.match(_BY_FETCH, it) for it in scripts.packages(scripts.loaded_by(path)))
    body += "".join(text for used, text in _HELPERS.items() if used in body + _END) + _END
    if "function textOfResponse" not in body:
        body = re.sub(r".*textOfResponse.*\n", "", body)
    start = (line for line in _START.splitlines(True) if line.startswith("//") or f"{line.split()[2]}(" in body)
    return scripts.found.near(posixpath.join(folder, f"{name}.mjs")), "".join(start) + body


def command(scripts: ScriptCode, entry: str, script: str) -> list[str]:
    """Starts `script`, which is from gate.yml's folder and loads `entry`."""
    near, paths = scripts.found.near, scripts.loaded_by(entry)
    own = [
        (target, found) for it in paths for target in scripts.targets(it) if (found := scripts.imports.find(it, target))
    ]
    is_plain = all(target.startswith(".") and target.endswith("js") for target, _ in own)
    needs_no_help = is_plain or (not _is_a_module(scripts, entry) and all(it.startswith(".") for it, _ in own))
    if (
        needs_no_help
        and all(it.endswith(("js", ".json")) for it in paths)
        and "next/server" not in scripts.packages(paths)
    ):
        return ["node", script]
    folder = near(_folder(scripts, entry))
    settings = [near(it) for it in scripts.imports.settings(entry)[:1] if near(it) != "tsconfig.json"]
    return [
        *("npx", "--no-install", *(["--prefix", folder] if folder != "." else [])),
        *("tsx", *(["--tsconfig", *settings] if settings else []), script),
    ]


def lacks_tsx(scripts: ScriptCode, entry: str) -> bool:
    lists = scripts.found.above(scripts.found.near(entry), ["package.json"])
    return not any(re.search(r'"tsx"\s*:', scripts.found.text(it)) for it in lists)


def _folder(scripts: ScriptCode, path: str) -> str:
    folder = scripts.imports.package_folder(path)
    return scripts.found.whole(".") if scripts.found.near(folder).startswith("..") else folder


def _is_a_module(scripts: ScriptCode, path: str) -> bool:
    if path.endswith((".mjs", ".mts", ".cjs", ".cts")):
        return path[-3] == "m"
    package = scripts.found.near(posixpath.join(scripts.imports.package_folder(path), "package.json"))
    return bool(re.search(r'"type"\s*:\s*"module"', scripts.found.text(package)))
