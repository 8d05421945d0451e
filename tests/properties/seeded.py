from hypothesis import HealthCheck, settings

SEEDED = settings(
    derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
