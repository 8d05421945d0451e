"""Writes the script that hands the gate's messages to the user's agent, and the command that starts it."""

import json
import posixpath
import re

from tree_sitter import Node

from gate.authoring.init.javascript.code import ScriptCode
from gate.authoring.init.javascript.entries import WayIn
from gate.core.patterns import lazy_re

_START = """\
// Hands the gate's messages to the agent, and prints its answer.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { Server } from "node:net";
import { Socket } from "node:net";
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
_OFFLINE = """
// The code reaches the gate and nothing else, so that no search or other service is really called.
const ports = process.env.GATE_REPLAY_URL ? [new URL(process.env.GATE_REPLAY_URL).port] : [];
const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const { port, host } = typeof first === "object" ? first : { port: first, host: second };
  connect.apply(this, args);
  if (!process.env.GATE_REPLAY_URL || !Number(port)) return this;
  if (host === "127.0.0.1" && ports.includes(String(port))) return this;
  return this.destroy(new Error(`The gate's adapter does not let the code reach ${host}:${port}.`));
};
"""
_LISTENING = """
// Trials run side by side, so the server gets a free port in place of its own.
const listening = new Promise((done) => {
  const { listen } = Server.prototype;
  Server.prototype.listen = function (...args) {
    Server.prototype.listen = listen;
    this.once("listening", () => done(ports[ports.push(String(this.address().port)) - 1]));
    return listen.call(this, 0, "127.0.0.1", ...args.filter((it) => typeof it === "function"));
  };
});
"""
_COMPILER = """
// TypeScript is compiled as it is loaded, by the project's own compiler.
const ts = require("typescript");
const settings = ts.findConfigFile(fileURLToPath(new URL(".", import.meta.url)), ts.sys.fileExists);
const { options } = settings ? ts.getParsedCommandLineOfConfigFile(settings, {}, ts.sys) : { options: {} };
const compilerOptions = { module: "commonjs", target: "es2022", jsx: "react-jsx", esModuleInterop: true };
require.extensions[".ts"] = require.extensions[".tsx"] = (module, fileName) => {
  const { outputText } = ts.transpileModule(readFileSync(fileName, "utf8"), { fileName, compilerOptions });
  module._compile(outputText, fileName);
};
const Module = require("node:module");
const resolve = Module._resolveFilename;
Module._resolveFilename = (name, parent, ...rest) => {
  try {
    return resolve(name, parent, ...rest);
  } catch (error) {
    const found = parent?.filename && ts.resolveModuleName(name, parent.filename, options, ts.sys).resolvedModule;
    if (!found || found.extension === ".d.ts") throw error;
    return found.resolvedFileName;
  }
};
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
  const found = readFileSync(path, "utf8").split(words)[1]?.match(/^\\s*["'](.+?)["']/);
  if (!found) throw new Error(`${path} names no model after "${words}". Say where it is now, in ${import.meta.url}.`);
  return found[1];
}
""",
    "post(": """
function post(body, path = "/", port = 80) {
  const url = new URL(`http://127.0.0.1:${port}${path}`);
  const options = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  return Object.assign(new Request(url, options), { nextUrl: url });
}
""",
    "serve(": """
// Next.js and Vercel add these to Node's request and response.
function serve(handler, body) {
  createServer((request, response) => {
    response.status = (statusCode) => Object.assign(response, { statusCode });
    response.json = (it) => response.end(JSON.stringify(it));
    response.send = (it) => (typeof it === "string" ? response.end(it) : response.json(it));
    handler(Object.assign(request, { body, query: {}, cookies: {} }), response);
  }).listen();
}
""",
    "textOf": """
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
_IMPORTS = lazy_re(r"(?m)^(import|export) ")
_BY_FETCH = r"@ai-sdk/|@mastra/|@google/generative-ai|@langchain/google-genai"


def adapter(scripts: ScriptCode, way: WayIn, name: str) -> tuple[str, str]:
    """Its path and text. It is beside the agent's package.json, so that it has the same packages."""
    path, folder = way.path, scripts.folder(way.path)
    target = json.dumps(f"./{posixpath.relpath(f'/{path}', f'/{folder}')}")
    # Loaded the other way, a package would be there twice.
    load = "await import" if _is_a_module(scripts, path) and not _has_own_compiler(scripts, path) else "require"
    own = "found.default ?? found" if way.export == "default" else f"found.{way.export}"
    lines = [f"const found = {load}({target});", f"const own = {own};"] if way.export else [f"{load}({target});"]
    lines += [it.replace("await load(", f"{load}(") for it in way.lines]
    body = "\nconst require = createRequire(import.meta.url);\n" * (load == "require")
    body += "\nasync function answer(messages) {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"
    body += _OFFLINE + _LISTENING * ("await listening" in body) + _COMPILER * _has_own_compiler(scripts, path)
    body += _REDIRECT * any(re.match(_BY_FETCH, it) for it in scripts.packages(scripts.loaded_by(path)))
    body += "".join(text for used, text in _HELPERS.items() if used in body + _END) + _END
    start = (it for it in _START.splitlines(True) if it[0] == "/" or re.search(rf"\b{it.split()[2]}[.(]", body))
    return scripts.found.near(posixpath.join(folder, f"{name}.mjs")), "".join(start) + body


def command(scripts: ScriptCode, entry: str, script: str, *, has_adapter: bool) -> list[str]:
    """Starts `script`, which is from gate.yml's folder and loads `entry`."""
    if _is_plain(scripts, entry) or (has_adapter and _has_own_compiler(scripts, entry)):
        return ["node", script]
    near = scripts.found.near
    folder = near(scripts.folder(entry))
    settings = [near(it) for it in scripts.imports.settings(entry)[:1] if near(it) != "tsconfig.json"]
    # In a workspace, tsx may be beside the package or at the top.
    lists = scripts.found.above(near(entry), ["package.json"])
    is_own = folder != "." and ('"tsx"' in scripts.found.text(next(lists, "")) or not next(lists, None))
    return [
        *("npx", "--no-install", *(["--prefix", folder] * is_own)),
        *("tsx", *(["--tsconfig", *settings] if settings else []), script),
    ]


def version_of(scripts: ScriptCode, entry: str, package: str) -> str:
    """As the nearest package.json that lists it has it. Empty if none does."""
    lists = map(scripts.found.text, scripts.found.above(scripts.found.near(entry), ["package.json"]))
    return next((found[1] for it in lists if (found := re.search(rf'"{package}"\s*:\s*"([^"]+)', it))), "")


def _is_plain(scripts: ScriptCode, entry: str) -> bool:
    """Whether Node can load it by itself."""
    paths = scripts.loaded_by(entry)
    own = [target for it in paths for target in scripts.targets(it) if scripts.imports.find(it, target)]
    is_exact = not _is_a_module(scripts, entry) or all(it.endswith(("js", ".json")) for it in own)
    is_mixed = any(
        not _is_a_module(scripts, it) and _IMPORTS.search(scripts.found.text(scripts.found.near(it))) for it in paths
    )
    is_direct = all(it.startswith(".") for it in own) and "next/server" not in scripts.packages(paths)
    return is_exact and is_direct and not is_mixed and all(it.endswith(("js", ".json")) for it in paths)


def _has_own_compiler(scripts: ScriptCode, entry: str) -> bool:
    """Most projects have TypeScript and no tsx. From version 7 it is no longer a library."""
    paths = scripts.loaded_by(entry)
    if version_of(scripts, entry, "tsx") or not re.match(r"\D*[456]\b", version_of(scripts, entry, "typescript")):
        return False
    is_typed = all(it.endswith((".ts", ".tsx", ".json")) for it in paths)
    return is_typed and not any(_is_only_for_modules(it.node) for path in paths for it in scripts.everything(path))


def _is_only_for_modules(node: Node) -> bool:
    outer = node.parent if node.type == "await_expression" else None
    while outer and outer.parent and "function" not in outer.type and outer.type != "method_definition":
        outer = outer.parent
    return node.type == "meta_property" or bool(outer and not outer.parent)


def _is_a_module(scripts: ScriptCode, path: str) -> bool:
    if path.endswith((".mjs", ".mts", ".cjs", ".cts")):
        return path[-3] == "m"
    package = scripts.found.near(posixpath.join(scripts.imports.package_folder(path), "package.json"))
    return bool(re.search(r'"type"\s*:\s*"module"', scripts.found.text(package)))
