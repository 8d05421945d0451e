"""The mistakes of one load."""

from collections.abc import Iterable

from gate.core.errors import ConfigError, Mistake
from gate.spec import bounds


class Mistakes(list[Mistake]):
    """Ends the load with `ConfigError` once it holds more than anyone would read, since each takes time to word."""

    def __init__(self, config_path: str) -> None:
        super().__init__()
        self._config_path = config_path

    def append(self, mistake: Mistake) -> None:
        if len(self) >= bounds.MISTAKES:
            message = f"reading stopped here, after {bounds.MISTAKES} mistakes"
            last = Mistake(mistake.path, mistake.line, message, "Correct those, and run again.")
            raise ConfigError([*self.error().mistakes, last])
        super().append(mistake)

    def extend(self, mistakes: Iterable[Mistake]) -> None:
        for mistake in mistakes:
            self.append(mistake)

    def error(self) -> ConfigError:
        return ConfigError(sorted(self, key=lambda it: (it.path != self._config_path, it.path, it.line)))
