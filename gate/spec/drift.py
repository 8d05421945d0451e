"""The `drift` section of gate.yml."""

from gate.spec.fields import Section


class Drift(Section):
    pass
