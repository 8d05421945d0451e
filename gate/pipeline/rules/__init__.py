"""The steps of the pipeline that test an agent's own rules."""
