"""`python -m tot_gui.cli` is `tot`."""

from tot_gui.cli.main import main

main()
