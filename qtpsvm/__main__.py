"""``python -m qtpsvm`` is the ``qtpsvm`` command."""

import sys

from qtpsvm.cli import main

if __name__ == "__main__":
    sys.exit(main())
