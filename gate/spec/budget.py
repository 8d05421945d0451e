"""The `budget` section of gate.yml."""

from gate.spec.fields import Section


class Budget(Section):
    pass
