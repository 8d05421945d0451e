"""The one metered client for models, and their wire formats."""
