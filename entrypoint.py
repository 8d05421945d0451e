"""The Action's door. It takes everything from the runner's environment."""

import os
import sys

from gate.core.startup import collect_less_often

if __name__ == "__main__":
    collect_less_often()  # Before the imports, which it speeds up.
    from gate.github.main import main

    sys.exit(main(os.environ))
