"""`python -m bot` is the same as `mano`."""

import sys

from bot.cli import main

sys.exit(main())
