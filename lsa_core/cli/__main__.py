import sys

from lsa_core.cli import main

if __name__ == "__main__":
    sys.exit(main())
