"""`python -m tot_gui` opens the window."""

from tot_gui.ui.app import main

main()
