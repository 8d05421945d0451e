"""Why an agent's own code cannot be run under the gate, where the code plainly shows it."""

import re
from collections.abc import Collection, Iterator

from gate.authoring.init.javascript.code import ScriptCode, is_tool_body
from gate.authoring.init.javascript.entries import WayIn
from gate.authoring.init.javascript.frameworks import ModelCall
from gate.authoring.init.javascript.models import is_on_gateway
from gate.authoring.init.javascript.reading import hosted_tool
from gate.authoring.init.javascript.routes import LISTENS
from gate.authoring.init.models import unserved
from gate.core.patterns import lazy_re
from gate.spec.javascript.imports import SCRIPT_SUFFIXES
from gate.spec.javascript.reader import Expression
from gate.spec.javascript.syntax import callee

# By a pattern for a package, or the start of its path. To import one is enough.
_PACKAGES = {
    r"next-auth|@auth|@clerk|better-auth|@auth0|@kinde-oss|@workos-inc|lucia|iron-session"
    r"|next/headers|passport|express-jwt|express-openid-connect"
    r"|hono/(jwt|\w+-auth)|@fastify/(jwt|\w*-?auth)": "needs a login",
    r"pg|postgres|mysql2?|mongodb|mongoose|(io)?redis|(better-)?sqlite3|(node:)?sqlite|drizzle-orm|@prisma|kysely|knex"
    r"|typeorm|sequelize|convex|firebase(-admin)?|@supabase|@neondatabase|@planetscale|@libsql|@upstash"
    r"|@pinecone-database|@vercel/(postgres|kv|blob)"
    r"|@qdrant|chromadb|weaviate[\w-]*|@datastax|@lancedb|@elastic|neo4j-driver"
    r"|@mastra/(libsql|pg|memory|upstash|mongodb)|@langchain/(pinecone|qdrant|mongodb|redis|weaviate)"
    r"|@langchain/(community/vectorstores|langgraph-checkpoint-\w+)": "needs a database",
    r"@modelcontextprotocol|@(ai-sdk|mastra)/mcp|@langchain/mcp-adapters|@?composio[\w-]*": "gets tools from a server",
    r"server-only|(ai|@ai-sdk)/rsc|next/cache|agents|[$#][\w-]+|(cloudflare|npm|jsr|astro|bun|https):.*": (
        "runs only inside its framework"
    ),
    r"@aws-sdk/client-bedrock-runtime|@langchain/(aws|groq|mistralai|ollama|cohere|xai|deepseek|google-vertexai)"
    r"|@ai-sdk/(?!openai$|anthropic$|google$|react$|provider|ui-utils|langchain|otel|devtools)[\w-]+|@openrouter|groq-sdk"
    r"|together-ai|[\w-]+-ai-provider[\w-]*|@google-cloud/vertexai|@anthropic-ai/\w+-sdk": "does not use the proxy",
}
_ACTING = lazy_re(
    r"nodemailer|resend|stripe|twilio|discord\.js|telegraf|grammy|puppeteer|playwright|(node:)?child_process"
    r"|(@sendgrid|@slack|@octokit|@e2b|@vercel(?=/sandbox))/.*"
)
_FETCHING = lazy_re(r"axios|got|ky|node-fetch|exa-js|(@aws-sdk|@azure|@tavily|@mendable)/.*")
_WRITES = lazy_re(r"(^|\.)((write|append)File|mkdir|unlink|rm)(Sync)?$|^axios\.(post|put|patch|delete)$")
_WAITS = lazy_re(r"(^|\.)(listen|serve|createInterface|question)$|^inquirer\.")
_SERVER = lazy_re(r"MCPServer\w+|\w*createMCPClient")
_ASKS = lazy_re(r"(^|\.)(run|invoke|generate|stream)$")


def obstacle(scripts: ScriptCode, way: WayIn, calls: Collection[ModelCall]) -> str | None:
    """Its file would be imported, and its code called. `calls` are all those in the repository."""
    return next(_obstacles(scripts, way, calls), None)


def _obstacles(scripts: ScriptCode, way: WayIn, calls: Collection[ModelCall]) -> Iterator[str]:
    near, paths, entry = scripts.found.near, scripts.loaded_by(way.path), way.code
    packages = scripts.packages(paths)
    for pattern, why in _PACKAGES.items():
        for name in (it for it in packages if re.fullmatch(rf"({pattern})(/.*)?", it)):
            yield f"{near(packages[name])} imports {name}, which {why}"
    for name in (it for it in packages if it.startswith((".", "@/", "~/"))):
        yield f"{near(packages[name])} imports {name}, which is not in the repository"
    yield from (f"only a bundler can import {near(it)}" for it in paths if not it.endswith((*SCRIPT_SUFFIXES, ".json")))
    asking = {it.code for it in calls}
    direct = {it.code for it in calls if not it.framework.asks and it.code.node.type != "new_expression"}
    for code in (it for path in paths for it in scripts.on_import(path)):
        name = callee(code.node)
        is_asked = code in direct or (_ASKS.search(name) and not asking.isdisjoint(scripts.reach(code)))
        if way.route and way.route.address and LISTENS.search(name) and not name.startswith(("Bun.", "Deno.")):
            continue
        if why := "asks a model" if is_asked else "waits for input" if _WAITS.search(name) else _act(scripts, code):
            yield f"{scripts.place(code)} {why} as it is imported"
    starts = (entry, *(way.route.before if way.route else ()))
    reach = [it for start in starts for it in scripts.reach(start, is_tool_body)]
    for code in reach:
        if code.node.type == "number" and code.source == "401" and _is_a_refusal(code):
            yield f"{scripts.place(code)} needs a login"
        if hosted := hosted_tool(scripts, code):
            yield f"{scripts.place(code)} offers {hosted}, which would really run at the provider"
        if why := "waits for input" if _WAITS.search(callee(code.node)) else _act(scripts, code):
            yield f"{scripts.place(code)} {why}"

    def is_optional(code: Expression) -> bool:
        """The code goes on to the model even if this fails."""
        return is_tool_body(code) or (code.node.type == "try_statement" and asking.isdisjoint(scripts.reach(code)))

    for code in (it for it in scripts.reach(entry, is_optional) if callee(it.node)):
        if callee(code.node) == "fetch" or ((origin := scripts.origin(code)) and _FETCHING.fullmatch(origin.target)):
            yield f"{scripts.place(code)} needs another service"
    if any(is_on_gateway(scripts, it) for it in calls if it.code in reach):
        yield "it would reach Vercel's AI Gateway without the proxy"
    if host := unserved(scripts.found, list(map(near, paths))):
        yield f"it would reach {host} without the proxy"


def _act(scripts: ScriptCode, code: Expression) -> str:
    if not (name := callee(code.node)):
        return ""
    if _SERVER.fullmatch(name):
        return "gets tools from a server"
    if name.startswith(("Deno.", "Bun.")) or name in ("after", "defineEventHandler"):
        return "runs only inside its framework"
    origin = scripts.origin(code)
    is_used = origin and _ACTING.fullmatch(origin.target)
    sends = name == "fetch" and re.search(r"\bmethod\s*:", code.source)
    return "changes or sends something" if is_used or sends or _WRITES.search(name) else ""


def _is_a_refusal(status: Expression) -> bool:
    """Rather than a test of the provider's status, or the answer to its error."""
    outer = status.node.parent
    if outer and outer.type not in ("arguments", "pair"):
        return False
    while outer and outer.type != "catch_clause":
        outer = outer.parent
    return outer is None
