"""Forward."""
# ruff: noqa
from gate.github.posts.own_posts import Author as Author, Post as Post, _STAMP as _STAMP
