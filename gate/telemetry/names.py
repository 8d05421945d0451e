"""Every attribute name that the gate writes or reads. The GenAI conventions are not stable, and may rename them.

Where a name is a tuple, the first is the one that is written, and the rest are older or OpenInference's.
"""

OPERATION = "gen_ai.operation.name"
INVOKE_AGENT, CHAT, EXECUTE_TOOL = "invoke_agent", "chat", "execute_tool"
SPAN_KIND = "openinference.span.kind"

PROVIDER = ("gen_ai.provider.name", "gen_ai.system", "llm.provider", "llm.system")
REQUEST_MODEL = ("gen_ai.request.model", "llm.request.model_name", "llm.model_name")
RESPONSE_MODEL = ("gen_ai.response.model", "llm.response.model_name")
AGENT = ("gen_ai.agent.name", "agent.name")
CONVERSATION = ("gen_ai.conversation.id", "session.id")
ERROR = "error.type"

INPUT_TOKENS = ("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt")
OUTPUT_TOKENS = ("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion")
CACHE_READ = ("gen_ai.usage.cache_read.input_tokens", "llm.token_count.prompt_details.cache_read")
CACHE_WRITE = (
    "gen_ai.usage.cache_write.input_tokens",
    "gen_ai.usage.cache_creation.input_tokens",
    "llm.token_count.prompt_details.cache_write",
)

SYSTEM = "gen_ai.system_instructions"
INPUT = "gen_ai.input.messages"
OUTPUT = "gen_ai.output.messages"
TOOL_DEFINITIONS = "gen_ai.tool.definitions"
TOOL = ("gen_ai.tool.name", "tool.name")
CALL_ID = ("gen_ai.tool.call.id", "tool.id")
ARGUMENTS = ("gen_ai.tool.call.arguments", "tool_arguments", "input.value")
RESULT = ("gen_ai.tool.call.result", "tool_response", "output.value")
FINAL_RESULT = "final_result"  # Pydantic AI's, on the agent's span.

# Prefixes of lists that are spread over attributes: `llm.input_messages.0.message.role`.
FLAT_INPUT = ("llm.input_messages", "gen_ai.prompt")
FLAT_OUTPUT = ("llm.output_messages", "gen_ai.completion")
FLAT_TOOLS = "llm.tools"
FLAT_DOCUMENTS = "retrieval.documents"
FLAT_EVALUATIONS = ("evaluations", "annotations", "trace.evaluations", "trace.annotations")
METADATA = "metadata"
HIDDEN = "__REDACTED__"  # The value of content that OpenInference was told not to record.

DETAILS_EVENT = "gen_ai.client.inference.operation.details"
# Before that one, each message was an event of its own.
MESSAGE_EVENTS = {f"gen_ai.{role}.message": role for role in ("system", "user", "assistant", "tool")}
CHOICE_EVENT = "gen_ai.choice"
EVENT_NAME = "event.name"

EVALUATION_EVENT = "gen_ai.evaluation.result"
EVALUATION = "gen_ai.evaluation.name"
SCORE = "gen_ai.evaluation.score.value"
LABEL = "gen_ai.evaluation.score.label"
EXPLANATION = "gen_ai.evaluation.explanation"

# Written by the gate.
CASE = "gate.case.id"
FAMILY = "gate.case.family"
LEVEL = "gate.case.level"
RUN = "gate.run.id"
TRIAL = "gate.trial.id"
PURPOSE = "gate.trial.purpose"
OUTCOME = "gate.trial.outcome"
RULE = "gate.check.rule"
FINDINGS = "gate.check.finding_types"
REPLAYED = "gate.tool.replayed"

# Set by users, for drift to read.
VARIANT = ("gate.variant", "variant", "feature_flag.result.variant", "feature_flag.variant")
RATING = ("gate.rating", "rating")
LANG = "gate.lang"
EXPECT = "gate.expect"
