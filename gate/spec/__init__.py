"""What users write: configuration, suites, fixtures and acceptances."""
