"""Forward."""
# ruff: noqa
from gate.core.frozen import CaseId as CaseId
from gate.core.frozen import Label as Label
from gate.core.frozen import OneOrMany as OneOrMany
from gate.core.frozen import Section as Section
from gate.core.frozen import T as T
from gate.core.frozen import Version as Version
from gate.core.frozen import Word as Word
