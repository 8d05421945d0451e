"""From text to whether it is an attack, a leak or a refusal. Pure functions, with no model."""
