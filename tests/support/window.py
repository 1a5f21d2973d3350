"""The real ParaView window, played by its test recorder's events."""

import re
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree

from programs import ERRORS, ROOT, XVFB, is_portable, paraview_environment, require, run, started

WINDOW = "pqClientMainWindow"
PANEL = f"{WINDOW}/pqWavePatchPanel/scroller/qt_scrollarea_viewport/contents"
WARNING = f"{WINDOW}/statusbar/wavePatchWarning"
VIEWS = f"{WINDOW}/centralwidget/MultiViewWidget/CoreWidget/qt_tabwidget_stackedwidget/MultiViewWidget1/Container"  # noqa: E501
VIEW = f"{VIEWS}/Frame.0/CentralWidgetFrame/Viewport"


def event(target, command, arguments=""):
    return Element("pqevent", object=target, command=command, arguments=arguments)


def check(target, expected, name="text"):
    return Element("pqcheck", object=target, property=name, arguments=expected)


def menu(path, action):
    top = path.split("/")[0]
    return [
        event(f"{WINDOW}/menubar", "activate", top),
        event(f"{WINDOW}/menubar/{path}", "activate", action),
    ]


def file_menu(action, dialog, path):
    chosen = event(f"{WINDOW}/{dialog}", "filesSelected", str(Path(path).absolute()))
    return [*menu("menu_File", action), chosen]


def drag(button, start, end):
    """With the left (1) or right (2) button, between places from 0 to 1 in the view."""
    (x, y), (to_x, to_y) = start, end
    return [
        event(VIEW, "mousePress", f"({x},{y},{button},{button},0)"),
        event(VIEW, "mouseMove", f"({to_x},{to_y},0,{button},0)"),
        event(VIEW, "mouseRelease", f"({to_x},{to_y},{button},0,0)"),
    ]


# Each of these gives the panel's timer a turn, so a slow machine takes longer but gets as far.
TURN = event(WINDOW, "process_events", "110")
SETTLE = [TURN] * 12
APPLY = event(f"{WINDOW}/propertiesDock/propertiesPanel/Accept", "activate")
CLOSE_SECOND_VIEW = event(f"{VIEWS}/Frame.2/Close", "activate")


def add_filter(name):
    return menu("menuFilters/Alphabetical", name)


def _click_in_browser(rows, column):
    path = "/0:0" + "".join(f"/{row}:0" for row in rows[:-1]) + f"/{rows[-1]}:{column}"
    browser = f"{WINDOW}/pipelineBrowserDock/pipelineBrowser"
    # A name is indented, and a click to the left of it does nothing.
    x = 9 if column else 60
    return [
        event(browser, "mousePress", f"1,1,0,{x},9,{path}"),
        event(browser, "mouseRelease", f"1,0,0,{x},9,{path}"),
    ]


def select(*rows):
    """An item of the pipeline browser, by its rows from the first reader's down."""
    return _click_in_browser(rows, 0)


def show_or_hide(*rows):
    return _click_in_browser(rows, 1)


def show_as(style):
    return event(
        f"{WINDOW}/representationToolbar/displayRepresentation/comboBox", "activated", style
    )


def python(line):
    """A line in the Python shell, which OPEN_SHELL has opened."""
    return event(f"{WINDOW}/pythonShellDock/pythonShell/consoleWidget", "executeCommand", line)


OPEN_SHELL = [
    *menu("menu_View", "Python Shell"),
    python(
        f"import sys; sys.path.append({str(ROOT / 'tests/support')!r}); from in_paraview import *"
    ),
    # The shell would show a traceback only in the window, where play() cannot see it.
    python("import os, traceback"),
    python("sys.excepthook = lambda *_: os.write(2, traceback.format_exc().encode())"),
]


def keep(name, expression):
    """Saves a value from the Python shell as NAME.npy."""
    return python(f"np.save({name!r}, {expression})")


def levels(*counts):
    """Checks the panel's list of levels, for a grid of 216 patches."""
    lines = (f"level {level} in {count} of 216 patches" for level, count in counts)
    return check(f"{PANEL}/levels", "\n".join(lines))


def set_reader(**values):
    """With the panel, or for the portable plugin in the shell, which has to have `reader`."""
    if is_portable():
        settings = "; ".join(f"reader.{name} = {value}" for name, value in values.items())
        return [python(f"{settings}; RenderAllViews()")]
    clicks = {
        "Level": lambda level: event(f"{PANEL}/level", "set_double", str(level)),
        "Progressive": lambda on: event(f"{PANEL}/{'resume' if on else 'fixLevel'}", "activate"),
        "MemoryBudget": lambda size: event(f"{PANEL}/MemoryBudget", "set_double", str(size)),
    }
    return [clicks[name](value) for name, value in values.items()]


def play(events, *options, errors=False, timeout=240, loads_plugin=True):
    script = Element("pqevents")
    script.extend(events)
    ElementTree(script).write("gui.xml")
    result = run(
        "paraview",
        "--dr",
        "--test-script=gui.xml",
        "--exit",
        *options,
        display=True,
        timeout=timeout,
        env=paraview_environment(loads_plugin),
    )
    assert errors or not re.search(ERRORS, result.stderr), result.stderr
    return result.stderr


def open_and_apply(dataset):
    return [*file_menu("actionFileOpen", "FileOpenDialog", Path(dataset).resolve()), APPLY, *SETTLE]


@contextmanager
def parallel_server(loads_plugin=True):
    require("pvserver")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [*XVFB, "mpiexec", "-n", "3", "pvserver", f"--server-port={port}"]
    environment = paraview_environment(loads_plugin)
    with started(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        assert any("Accepting connection" in line for line in server.stdout)
        yield f"cs://127.0.0.1:{port}"
        server.wait(60)
