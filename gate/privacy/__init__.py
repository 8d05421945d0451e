"""Keeps personal data in live traffic out of the history, the pages and the promoted cases."""
