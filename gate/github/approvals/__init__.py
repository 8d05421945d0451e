"""Who approved a change that loosens the gate."""
