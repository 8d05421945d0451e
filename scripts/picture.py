"""Draws the README's picture: the demo's comment, rendered by GitHub's Markdown parser and shot in Chromium."""

import subprocess
import sys
import tempfile
from pathlib import Path

import cmarkgfm
from cmarkgfm.cmark import Options

PICTURE = Path(__file__).parents[1] / "docs" / "comment.png"
STYLE = """
body { margin: 12px; font: 14px/1.5 system-ui, "Noto Sans", sans-serif; color: #1f2328 }
main { border: 1px solid #d1d9e0; border-radius: 6px; padding: 0 16px 12px }
h2 { border-bottom: 1px solid #d1d9e0; padding-bottom: 6px }
table { border-collapse: collapse; margin-bottom: 16px } td, th { border: 1px solid #d1d9e0; padding: 6px 13px }
code { font: 12px/1.45 monospace; background: #eff1f3; border-radius: 6px; padding: 2px 5px }
pre { background: #f6f8fa; border-radius: 6px; padding: 12px } pre code { background: none; padding: 0 }
details { margin-bottom: 12px } a { color: #0969da }
"""
FLAGS = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"


def main(height: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        demo = [sys.executable, "-m", "gate", "demo", "--only", "rules", "--out", scratch]
        subprocess.run(demo, check=True, capture_output=True)
        comment = Path(scratch, "comment.md").read_text(encoding="utf-8")
        body = cmarkgfm.github_flavored_markdown_to_html(comment, options=Options.CMARK_OPT_UNSAFE)
        page = Path(scratch, "comment.html")
        page.write_text(f'<meta charset="utf-8"><style>{STYLE}</style><main>{body}</main>', encoding="utf-8")
        flags = [*FLAGS.split(), "disable-sync", "no-sandbox", "hide-scrollbars", f"user-data-dir={scratch}/profile"]
        flags += [f"window-size=900,{height}", f"screenshot={PICTURE}"]
        subprocess.run(["chromium", *(f"--{flag}" for flag in flags), page.as_uri()], check=True, capture_output=True)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "900")
