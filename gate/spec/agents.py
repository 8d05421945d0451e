"""Forward."""
# ruff: noqa
from gate.spec.loader.agents import LoadedAgent as LoadedAgent
from gate.spec.loader.agents import OWN_MODEL as OWN_MODEL
from gate.spec.loader.agents import S as S
from gate.spec.loader.agents import load_agent as load_agent
