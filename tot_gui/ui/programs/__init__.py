"""Searches that run in other programs, and the breakpoints that hold any search."""

from tot_gui.ui.late import late
from tot_gui.ui.programs.announcer import Announcer
from tot_gui.ui.programs.example import ExampleProgram
from tot_gui.ui.programs.sharing import OpenSessionSharing
from tot_gui.ui.programs.strip import ProgramStrip
from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.hooks import Example, Starter
from tot_gui.ui.shell.window import Window


def install(window: Window) -> None:
    workspace = window.workspace
    window.search_page.above_canvas.addWidget(ProgramStrip(window))
    example = ExampleProgram(window, Announcer(window))
    OpenSessionSharing(window)

    def connect_agent() -> None:
        late("programs.agent_dialog:AgentDialog")(window).open()

    window.hooks.examples.append(
        Example(
            5,
            "A program that waits for you",
            "A Python loop in a second process, which you step and steer from here. Simulated.",
            None,
            example.start,
        )
    )
    window.hooks.starters.append(
        Starter(
            50,
            "My own program",
            "code-braces",
            "Step and steer a search that runs in your Python code, or in a coding agent.",
            lambda: late("programs.new_page:ProgramPage")(example.start, connect_agent),
        )
    )
    window.commands.add(
        Action(
            "search.breakpoints",
            "Breakpoints…",
            "Search",
            4,
            lambda: late("programs.breakpoints_dialog:BreakpointsDialog")(
                window, workspace.record
            ).open(),
            ("F9",),
            "record-circle-outline",
            "Wait at a level, a score, a failure, or before the right answer is lost",
            lambda: workspace.is_stepped,  # a program that is gone may come back, by its key
        ),
        Action(
            "programs.example",
            "Run the example program",
            "Help",
            3,
            example.start,
            tip="A Python loop in a second process, which you step and steer",
            anywhere=True,
        ),
        Action(
            "programs.agent",
            "Connect a coding agent…",
            "File",
            650,
            connect_agent,
            icon="robot-outline",
            anywhere=True,
        ),
    )
