"""Refines the pictures while ParaView's window is idle, and shows how far they are."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from paraview.modules.vtkRemotingServerManager import (
    vtkSMParaViewPipelineController,
    vtkSMProxyManager,
)
from vtkmodules.vtkCommonCore import vtkWeakReference

from .banner import Banner
from .view import View

if TYPE_CHECKING:
    from .session import Session

TIMER_MILLISECONDS = 20
# How long the camera has to rest.
REST_SECONDS = 0.1


@contextmanager
def _not_an_edit() -> Iterator[None]:
    undo = vtkSMProxyManager.GetProxyManager().GetUndoStackBuilder()
    before = undo is not None and undo.GetIgnoreAllChanges()
    if undo is not None:
        undo.SetIgnoreAllChanges(True)
    try:
        yield
    finally:
        if undo is not None:
            undo.SetIgnoreAllChanges(before)


class Window:
    """Python has no access to Qt, but a view's interactor has timers in Qt's loop."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._banners: dict[View, Banner] = {}
        # None while nothing has happened since the pictures were done.
        self._next_turn: float | None = None
        self._is_in_turn = False
        self._is_interacting = False
        self._is_playing = False
        self._watched_scene = vtkWeakReference()
        self._fewest_scene_references = math.inf

    def attach(self, view: View) -> None:
        interactor = None if view in self._banners else view.proxy().GetInteractor()
        if interactor is None or not interactor.IsA("QVTKInteractor"):
            return
        self._banners[view] = Banner(view)
        interactor.CreateRepeatingTimer(TIMER_MILLISECONDS)
        interactor.AddObserver("TimerEvent", self._on_timer)
        for event in "StartInteractionEvent", "EndInteractionEvent":
            interactor.AddObserver(event, self._on_interaction)
        # A session that is reset has a new one.
        if self._watched_scene.Get() is not self._scene():
            self._watched_scene.Set(self._scene())
            self._fewest_scene_references = math.inf
            self._count_scene_references()
            self._scene().AddObserver("StartEvent", self._on_play)
            self._scene().AddObserver("EndEvent", self._on_play)

    def wake(self) -> None:
        if self._next_turn is None:
            self._next_turn = time.monotonic()

    def _scene(self) -> Any:
        scene = vtkSMParaViewPipelineController().FindAnimationScene(self._session.own())
        return scene.GetClientSideObject()

    def _count_scene_references(self) -> None:
        count = self._scene().GetReferenceCount()
        self._fewest_scene_references = min(self._fewest_scene_references, count)

    def _on_interaction(self, _interactor: Any, event: str) -> None:
        self._is_interacting = event == "StartInteractionEvent"

    def _on_play(self, scene: Any, event: str) -> None:
        """Export Animated Scene plays the animation and copies what is drawn. The only sign of it
        is that its writer holds the scene, without taking over the rendering as those of images do.
        """
        self._is_playing = event == "StartEvent"
        is_held = scene.GetReferenceCount() > self._fewest_scene_references
        is_exported = self._is_playing and is_held and not scene.GetOverrideStillRender()
        for view in list(self._session.views.values()):
            view.is_exported_in_every_frame = is_exported
        if is_exported:
            self._render()
        self.wake()

    def _on_timer(self, *_: Any) -> None:
        if self._next_turn is None or time.monotonic() < self._next_turn or self._is_in_turn:
            return
        # ParaView runs the event loop from inside updates.
        session = self._session.own()
        if (
            self._is_interacting
            or self._is_playing
            or session is None
            or session.GetPendingProgress()
        ):
            return
        self._is_in_turn, self._next_turn = True, None
        try:
            with _not_an_edit():
                self._take_turn()
        finally:
            self._is_in_turn = False

    def _take_turn(self) -> None:
        self._count_scene_references()
        manager = self._session.own().GetSessionProxyManager()
        turns, warnings = set(), []
        for reader in list(self._session.readers.values()):
            proxy = reader.proxy()
            name = manager.GetProxyName("sources", proxy)
            if name is None:
                continue  # It has been deleted, and is kept for undo.
            turns.add(reader.call("take_turn"))
            proxy.UpdatePropertyInformation(proxy.GetProperty("Summary"))
            status = reader.status()
            if not status.get("sharp", True):
                warnings.append(
                    f"{name} - {status['text']['resolution']}. {status['text']['activity']}"
                )
        if self._show("\n".join(warnings)) or "needs_render" in turns:
            self._render()
        if turns - {"idle"}:
            self._next_turn = time.monotonic() + (REST_SECONDS if "moving" in turns else 0)

    def _show(self, text: str) -> bool:
        """True if that is a change."""
        self._banners = {
            view: one for view, one in self._banners.items() if view.proxy() is not None
        }
        changed = [banner.show(text) for banner in self._banners.values()]
        return any(changed)

    def _render(self) -> None:
        for view in list(self._banners):
            if view.proxy() is not None:
                view.proxy().StillRender()
