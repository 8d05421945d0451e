"""What promptfoo's assertions and sheets mean, in the terms of the gate."""
