"""The Action's door. It takes everything from the runner's environment."""

import os
import sys

from gate.github.main import main

if __name__ == "__main__":
    sys.exit(main(os.environ))
