from dataclasses import replace
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from gate.changes.edits import AgentChange
from gate.model.settings import Model
from gate.spec.project import Agent, Tool

lines = st.lists(st.sampled_from(["", "a", "b", "c"]), max_size=6).map("\n".join)
schemas = st.none() | st.dictionaries(st.sampled_from("xy"), st.dictionaries(st.sampled_from("pq"), st.integers(0, 1)))
tools = st.builds(Tool, name=st.sampled_from("tuv"), description=st.none() | st.sampled_from("de"), parameters=schemas)
agents = st.builds(
    Agent,
    name=st.just("agent"),
    model=st.builds(
        Model, name=st.sampled_from("mn"), params=st.dictionaries(st.sampled_from("rs"), st.integers(0, 1))
    ),
    prompt=lines,
    tools=st.lists(tools, unique_by=lambda tool: tool.name).map(tuple),
)


@settings(derandomize=True, deadline=None, database=None)
@given(agents, agents, st.data())
def test_no_edits_give_the_base_all_give_the_change_and_any_give_an_agent(base, head, data):
    change = AgentChange(base, head)
    everything = range(len(change.edits))
    assert change.with_only(set(everything)).prompt == head.prompt
    assert change.with_only(set()).prompt == base.prompt
    for agent, kept in ((base, set()), (head, set(everything))):
        made = change.with_only(kept)
        assert (made.model, made.tools) == (agent.model, agent.tools)
    some = change.with_only({index for index in everything if data.draw(st.booleans())})
    assert {tool.name for tool in some.tools} <= {tool.name for tool in base.tools + head.tools}


def test_no_mix_of_edits_sends_one_servers_key_to_the_other():
    base = Agent("agent", Model(name="a", base_url="https://a.example/v1", api_key_env="A"))
    change = AgentChange(base, replace(base, model=Model(name="b", base_url="https://b.example/v1", api_key_env="B")))
    mixes = (change.with_only(set(kept)).model for size in range(3) for kept in combinations(range(2), size))
    assert {(model.base_url, model.api_key_env) for model in mixes} == {
        ("https://a.example/v1", "A"),
        ("https://b.example/v1", "B"),
    }
