"""The model proxy: a program talks to it as to its provider, and its tools are answered from fixtures."""
