"""A render view that shows something of a reader."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from vtkmodules.vtkCommonCore import VTK_INT_MAX
from vtkmodules.vtkRenderingCore import vtkCamera

if TYPE_CHECKING:
    from .session import Session


def representations_of(view: Any) -> list[Any]:
    listed = view.GetProperty("Representations")
    return [listed.GetProxy(at) for at in range(listed.GetNumberOfProxies())]


def _has_dropped_geometry(representation: Any) -> bool:
    whole = representation.GetClientSideObject()
    active = whole and whole.IsA("vtkCompositeRepresentation") and whole.GetActiveRepresentation()
    return bool(active and active.GetVisibility() and active.GetNeedsUpdate())


class View:
    def __init__(self, session: Session, proxy: Any) -> None:
        self._session = session
        self._id = proxy.GetGlobalID()
        # A large image is rendered in tiles, each with a camera of its own. This is the whole's.
        self._camera = vtkCamera()
        self._is_updating_again = False
        self.is_exported = False
        self.is_exported_in_every_frame = False
        proxy.AddObserver("StartEvent", self._on_render)
        proxy.AddObserver("UpdateDataEvent", self._on_updated)

    def proxy(self) -> Any:
        return self._session.find(self._id)

    def is_captured(self) -> bool:
        """No event says so, but only a capture renders without swapping the buffers."""
        window = self.proxy().GetRenderWindow()
        return window is not None and not window.GetSwapBuffers()

    def describe(self) -> tuple[Any, ...]:
        """As the RenderView of proxy/client.hpp."""
        proxy, camera = self.proxy(), self._camera
        tiles = proxy.GetRenderWindow().GetTileScale() if proxy.GetRenderWindow() else (1, 1)
        if not self.is_captured() or tiles == (1, 1):
            camera.DeepCopy(proxy.GetActiveCamera())
        size = proxy.GetProperty("ViewSize")
        width, height = (max(size.GetElement(axis) * tiles[axis], 1) for axis in range(2))
        matrix = camera.GetCompositeProjectionTransformMatrix(width / height, -1, 1)
        is_parallel = camera.GetParallelProjection()
        return (
            [matrix.GetElement(*divmod(at, 4)) for at in range(16)],
            [*camera.GetViewPlaneNormal(), 0] if is_parallel else [*camera.GetPosition(), 1],
            width,
            height,
            self.is_captured(),
            self.is_exported or self.is_exported_in_every_frame,
        )

    def _on_updated(self, proxy: Any, _event: str) -> None:
        """When a representation's input gains or loses its blocks, ParaView 6 resets the choice of
        blocks after the update. That drops the geometry, and the view would stay empty."""
        if not self._is_updating_again and any(
            map(_has_dropped_geometry, representations_of(proxy))
        ):
            self._is_updating_again = True
            try:
                proxy.MarkModified(proxy)
                proxy.Update()
            finally:
                self._is_updating_again = False

    def _on_render(self, proxy: Any, _event: str) -> None:
        # Any other render starts an update of its own, which the session hears of.
        if not proxy.GetSession().GetPendingProgress():
            return
        # An exporter sets this for its one render, so that all geometry comes to the client.
        threshold = proxy.GetProperty("RemoteRenderThreshold")
        self.is_exported |= threshold is not None and threshold.GetElement(0) == VTK_INT_MAX
        self._session.before_update()
