"""The `canary` section of gate.yml."""

from gate.spec.fields import Section


class Canary(Section):
    pass
