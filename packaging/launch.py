"""The application's two programs share this script, and every library."""

import sys
from pathlib import Path

if Path(sys.executable).stem.lower() == "tot":
    from tot_gui.cli.main import main
else:
    from tot_gui.ui.app import main

main()
