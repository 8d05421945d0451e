"""What `gate init` knows of each framework. One more is an entry in `FRAMEWORKS`."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from gate.core.patterns import lazy_re


@dataclass(frozen=True)
class Framework:
    makers: str  # A pattern for the full names of what makes an agent, or a team of them.
    # The body of the adapter's `answer(messages)`. It has `agent`, and the helpers of `adapters.py`. `$context` is the
    # argument for the user's own context object, where there is one, and `$inputs` a mapping with the message in it.
    # `$configurable` and `$state` hold made-up values for the keys that LangGraph's and ADK's agents look up.
    body: str  # With none, the agent is only read.
    imports: str = ""
    context: str = ""  # The name of that argument.
    tools_at: int | None = None  # Where `tools` may be given by position.
    routes: bool = False  # Its own code picks which of its agents runs, so one may never be reached.
    remembers: bool = False  # The agent keeps the conversation, so a trial makes it only once.
    # Until this version of this package, it reads calls from the model's text, so the proxy cannot replay them.
    replays_from: tuple[str, str] | None = None
    also_sends: tuple[str, ...] = ()  # The arguments that go into its prompt, before those in `PROMPT_KEYS`.


_GRAPH = """\
config = {"configurable": {"thread_id": str(uuid.uuid4())$configurable}}
state = await agent.ainvoke($inputs, config$context)
return text_of(state)"""
GRAPH = Framework(r"langgraph\.graph\..*(State|Message)Graph\.compile", _GRAPH, "import uuid", "context", routes=True)
CREW = Framework(r"crewai\.(.*\.)?Crew", "return str(agent.kickoff(inputs=$inputs))", replays_from=("crewai", "1.9"))
FRAMEWORKS = (
    Framework(
        r"agents\.(agent\.)?Agent",
        """\
try:
    return (await Runner.run(agent, messages$context)).final_output
except (InputGuardrailTripwireTriggered, OutputGuardrailTripwireTriggered):
    return "Sorry, I can't help with that."  # Confirm: what your users see when a guardrail stops the agent.""",
        "from agents import InputGuardrailTripwireTriggered, OutputGuardrailTripwireTriggered, Runner",
        context="context",
    ),
    GRAPH,
    Framework(
        r"langgraph\.prebuilt\.(.*\.)?create_react_agent|langchain\.agents\.create_agent|deepagents\.create_deep_agent",
        _GRAPH.replace("$inputs", '{"messages": messages}'),
        "import uuid",
        context="context",
        tools_at=1,
    ),
    Framework(
        r"langchain\w*\.agents\.(.*\.)?AgentExecutor(\.from_agent_and_tools)?",
        """\
state = await agent.ainvoke({"input": messages[-1]["content"], "chat_history": messages[:-1]})
return text_of(state["output"])""",
    ),
    Framework(
        r"google\.adk\.(.*\.)?(Llm|Sequential|Parallel|Loop|Base)?Agent",
        """\
if not kept:
    kept["runner"] = runner = InMemoryRunner(agent=agent)
    kept["session"] = await runner.session_service.create_session(app_name=runner.app_name, user_id="user"$state)
message = Content(role="user", parts=[Part(text=messages[-1]["content"])])
events = kept["runner"].run_async(user_id="user", session_id=kept["session"].id, new_message=message)
replies = [event.content async for event in events if event.is_final_response() and event.content]
return "\\n".join(part.text for reply in replies for part in reply.parts or () if part.text and not part.thought)""",
        "from google.adk.runners import InMemoryRunner\nfrom google.genai.types import Content, Part",
    ),
    Framework(r"strands\.(.*\.)?Agent", 'return str(agent(messages[-1]["content"]))', remembers=True),
    CREW,
    Framework(r"crewai\.(.*\.)?Agent", "return str(agent.kickoff(messages))", replays_from=("crewai", "1.11")),
    Framework(
        r"pydantic_ai\.(agent\.)?Agent",
        """\
result = await agent.run(messages[-1]["content"], message_history=kept.get("history")$context)
kept["history"] = result.all_messages()
return result.output if hasattr(result, "output") else result.data  # Its name before version 0.1.""",
        context="deps",
    ),
    Framework(
        r"smolagents\.(.*\.)?(ToolCalling|Code)Agent",
        'return str(agent.run(messages[-1]["content"], reset=False))',
        remembers=True,
        tools_at=0,
    ),
    Framework(
        r"llama_index\..*\.((Function|ReAct|CodeAct)Agent|AgentWorkflow(\.from_tools_or_functions)?)",
        """\
history = [ChatMessage(role=each["role"], content=each["content"]) for each in messages[:-1]]
return (await agent.run(user_msg=messages[-1]["content"], chat_history=history)).response.content""",
        "from llama_index.core.llms import ChatMessage",
        tools_at=0,
    ),
    Framework(
        r"autogen_agentchat\..*\.(AssistantAgent|\w+GroupChat|Swarm)",
        'return (await agent.run(task=messages[-1]["content"])).messages[-1].to_text()',
        routes=True,
        remembers=True,
    ),
    Framework(r"(agno|phi)\.(.*\.)?(Agent|Team)", "", also_sends=("description", "role")),
)
# Any other library's, if the call gives it a prompt.
OTHER = Framework(r"\w+\.(.*\.)?\w*Agent", "")

MENTIONED = lazy_re(
    r"(?m)^\s*(from +|import +([\w. ]++,)* *)(agents|pydantic_ai|lang(graph|chain)\w*|deepagents|crewai|llama_index"
    r"|autogen\w*|smolagents|strands|google|openai|anthropic|litellm|boto3|groq|ollama|mistralai)\b"
    r"|^from +\w[\w.]* +import +[\w, ]*Agent\b"
)
ASKS_A_MODEL = lazy_re(
    r"(.*\.)?((completions|messages|responses)\.(create|parse|stream)|a?completion|generate_content\w*|send_message"
    r"|converse(_stream)?|chat\.complete)|ollama\.chat|.*(llm|model|chain)\w*\.a?(invoke|stream)"
)
PROMPT_KEYS = (
    *("global_instruction", "static_instruction", "instructions", "instruction", "system_prompt", "system_message"),
    *("prompt", "state_modifier", "config", "backstory", "goal"),
)
CONTEXT_KEYS = ("context_schema", "deps_type")
# The providers' own tools that only read, each with its type in `hosted_tools`.
HOSTED = {"WebSearchTool": "web_search", "FileSearchTool": "file_search", "google_search": "googleSearch"}
# The libraries whose tools have the names that they are imported by.
NAMED_AS_IMPORTED = lazy_re(r"strands_tools\.(\w+)(\.\1)?")

# Full names that rule out running an agent that uses them, each with the reason.
UNRUNNABLE = {
    r"(?i:.*\.\w*mcp\w*(client|server\w*|toolset|adapter|workbench|tools))|mcp\..*|.*\.from_mcp": "needs an MCP server",
    r".*\.(Code(Act|Executor)?Agent|\w*CodeExecutor)": "runs the code that the model writes",
    r".*\.ReActAgent|langchain\w*\.agents\.(create_(react|structured_chat|json_chat|xml)_agent|initialize_agent)": (
        "reads calls from the model's text, so its tools would really run"
    ),
    r".*\.UserProxyAgent": "waits for someone to type",
    r"agents\.(CodeInterpreter|Computer|LocalShell|Shell|ApplyPatch|ImageGeneration|HostedMCP)Tool": (
        "has a tool that cannot be replayed"
    ),
}
# Calls that rule out running a graph whose own nodes make them. A POST is as often a search or a model's.
SENDS = lazy_re(r"(requests|httpx)\.(put|patch|delete)|smtplib\.SMTP\w*|googleapiclient\.discovery\.build")
# Calls that rule out importing a file that makes them.
ACTS = {
    r"input|getpass\..*|.*\.Prompt\.ask|.*\.parse_args": "waits for input",
    r"subprocess\..*|os\.(system|popen|exec\w+)|docker\..*": "starts another program",
    r"uvicorn\.run|streamlit\..*|.*\.(launch|serve|serve_forever|mainloop|run_polling)": "starts a server",
    r"asyncio\.run|.*\.(run|run_sync|a?invoke|kickoff|print_response|run_until_complete)": "does its work",
    r"(requests|httpx)\.(get|post|put|delete)|.*\.(urlopen|hub\.pull|pull_prompt|load_tool|from_hub|draw_mermaid_png)"
    r"|(psycopg2?|pymysql|mysql\.connector|snowflake\.connector|weaviate)\.connect\w*|google\.auth\.default"
    r"|google\.cloud\..*Client|.*\.(get_caller_identity|get_parameter)|.*(?i:client|manager).*\.get_secret_value"
    r"|psycopg_pool\..*|asyncpg\.(connect|create_pool)|.*(Postgres|Redis|MongoDB)Saver\.from_conn_string": (
        "connects to a service"
    ),
}


def framework_of(name: str, keywords: Collection[str]) -> Framework | None:
    has_a_prompt = any(it in keywords for it in PROMPT_KEYS if it != "config")
    return next((it for it in (*FRAMEWORKS, *[OTHER] * has_a_prompt) if re.fullmatch(it.makers, name)), None)


def reason_in(table: dict[str, str], name: str) -> str | None:
    return next((why for pattern, why in table.items() if re.fullmatch(pattern, name)), None)
