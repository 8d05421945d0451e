"""The `guard` section of gate.yml."""

from gate.spec.fields import Section


class GuardConfig(Section):
    pass
