"""From the built-in families and an agent's own tools and fixtures to cases."""
