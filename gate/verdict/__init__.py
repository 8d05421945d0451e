"""From trials, a baseline and a policy to statuses and a verdict. No I/O."""
