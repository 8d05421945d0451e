"""Keeps secrets and personal data out of all that the gate stores, posts or sends. It takes plain values."""
