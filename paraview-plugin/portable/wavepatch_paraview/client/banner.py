"""The warning in the corner of a view."""

from __future__ import annotations

from typing import Any

from vtkmodules.vtkRenderingCore import vtkTextActor

from .view import View


class Banner:
    def __init__(self, view: View) -> None:
        self._view = view
        self._text = ""
        self._actor = vtkTextActor()
        self._actor.VisibilityOff()
        self._actor.PickableOff()
        self._actor.GetPositionCoordinate().SetCoordinateSystemToNormalizedViewport()
        self._actor.SetPosition(0.01, 0.99)
        style = self._actor.GetTextProperty()
        style.SetVerticalJustificationToTop()
        style.SetFontSize(14)
        style.SetColor(0, 0, 0)
        style.SetBackgroundColor(1, 0.84, 0.37)
        style.SetBackgroundOpacity(1)
        view.proxy().GetClientSideObject().GetNonCompositedRenderer().AddViewProp(self._actor)
        # After the view's own observer, which notices an export.
        view.proxy().AddObserver("StartEvent", self._on_render, -1.0)

    def show(self, text: str) -> bool:
        """True if that is a change."""
        is_new, self._text = text != self._text, text
        # VTK would take these for mathematics and for columns.
        self._actor.SetInput(text.replace("$", "\\$").replace("|", "\\|"))
        return is_new

    def _on_render(self, *_: Any) -> None:
        view = self._view
        is_saved = view.is_captured() or view.is_exported or view.is_exported_in_every_frame
        self._actor.SetVisibility(bool(self._text) and not is_saved)
