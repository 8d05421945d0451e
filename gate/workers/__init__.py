"""Child processes, and the long-lived workers among them that call users' Python."""
