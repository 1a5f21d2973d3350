"""Seeded random actions in the real window."""

import random

import numpy as np
import pytest
from programs import wavepatch
from window import (
    APPLY,
    CLOSE_SECOND_VIEW,
    OPEN_SHELL,
    SETTLE,
    TURN,
    WINDOW,
    add_filter,
    drag,
    event,
    keep,
    menu,
    open_and_apply,
    play,
    python,
    select,
    set_reader,
    show_as,
    show_or_hide,
)

SHOWN_IN_PLACE = ["Contour", "Cut", "Clip", "Threshold", "Calculator", "TransformFilter"]
SHOWN_IN_PLACE += ["ExtractGrid", "PointDataToCellData"]
SHOWN_BESIDE = ["ProbePoint", "ProbeLine", "ExtractHistogram"]
DELETE = event(f"{WINDOW}/propertiesDock/propertiesPanel/Delete", "activate")


class Walk:
    """Each action returns its events."""

    def __init__(self, seed):
        self.choose = random.Random(seed)
        self.filters = []

    def step(self):
        actions = [self.filter, self.filter, self.style, self.style, self.camera, self.time]
        action = self.choose.choice([*actions, self.budget, self.undo, self.fix_level])
        return [*action(), *[TURN] * self.choose.randrange(3)]

    def filter(self):
        if len(self.filters) >= 3:
            self.filters.pop(0)
            return [*select(0, 0), DELETE, *self.check_pipeline()]
        name = self.choose.choice(SHOWN_IN_PLACE + SHOWN_BESIDE)
        self.filters.append(name)
        closed = [CLOSE_SECOND_VIEW] if name in SHOWN_BESIDE else []
        return [*select(0), *add_filter(name), APPLY, *closed, *self.check_pipeline()]

    def check_pipeline(self):
        return [
            python("made = sorted(s.GetXMLName() for s in GetSources().values() if s != reader)"),
            python(f"assert made == {sorted(self.filters)}, made"),
        ]

    def style(self):
        style = self.choose.choice(["Surface", "Volume", "Outline", "Slice", "Wireframe", "Points"])
        hidden = show_or_hide(0) if self.choose.random() < 0.3 else []
        return [*select(0), python("Show(reader)"), show_as(style), *hidden]

    def camera(self):
        start, end = ([self.choose.uniform(0.3, 0.7) for _ in "xy"] for _ in range(2))
        reset = [event(f"{WINDOW}/cameraToolbar/actionResetCamera", "activate")]
        return self.choose.choice([drag(1, start, end), drag(2, start, end), reset])

    def time(self):
        button = self.choose.choice(["NextFrame", "PreviousFrame", "FirstFrame", "LastFrame"])
        return [event(f"{WINDOW}/VCRToolbar/actionVCR{button}", "activate")]

    def budget(self):
        return set_reader(MemoryBudget=self.choose.randrange(1, 9))

    def undo(self):
        return [*menu("menu_Edit", "actionEditUndo"), TURN, *menu("menu_Edit", "actionEditRedo")]

    def fix_level(self):
        # Extract Subset reports errors whenever its input shrinks, whatever the source.
        if "ExtractGrid" in self.filters:
            return self.budget()
        return [*set_reader(Level=2, Progressive=0), TURN, *set_reader(Progressive=1)]


def test_a_false_assertion_in_the_shell_fails_the_test():
    with pytest.raises(AssertionError, match="planted"):
        play([*OPEN_SHELL, python("assert False, 'planted'")])


@pytest.mark.usefixtures("either_plugin", "without_questions")
@pytest.mark.parametrize(
    ("seed", "actions"), [(1, 30), pytest.param(2, 300, marks=pytest.mark.slow)]
)
@pytest.mark.quick_with("portable")
def test_there_is_no_crash_and_no_error(seed, actions):
    z, y, x = np.indices((70, 66, 90), sparse=True)
    for step in range(3):
        np.save("T.npy", np.sin(x / 9 + step) * np.cos(y / 7) + z / 40)
        options = "--patch", 16, "--append", "--step", step, "--time", step
        wavepatch("convert", "T.npy", "walk.wvp", *options)
    events = [*open_and_apply("walk.wvp"), *OPEN_SHELL, python("reader = GetActiveSource()")]
    events += [*set_reader(MemoryBudget=4), *SETTLE]
    walk = Walk(seed)
    for _ in range(actions):
        events += walk.step()
    said = play(
        [*events, *SETTLE, keep("failed", "status(reader)['failed']")], timeout=60 + 6 * actions
    )
    assert "WARN|" not in said and not np.load("failed.npy"), said
