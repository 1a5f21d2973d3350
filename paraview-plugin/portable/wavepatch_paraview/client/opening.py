"""What File > Open does beyond making a reader. Scripts' readers stay at one level."""

from __future__ import annotations

from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

from paraview.modules.vtkRemotingServerManager import vtkSMProxyManager
from paraview.modules.vtkRemotingViews import vtkSMParaViewPipelineControllerWithRendering

from .. import partner
from .client import consumers_of, new_proxy
from .reader_proxy import ReaderProxy
from .view import representations_of

if TYPE_CHECKING:
    from .session import Session


def _is_restored(proxy: Any) -> bool:
    """From a state file, or by undo."""
    builder = vtkSMProxyManager.GetProxyManager().GetUndoStackBuilder()
    stack = builder and builder.GetUndoStack()
    is_undone = stack is not None and (stack.GetInUndo() or stack.GetInRedo())
    return bool(is_undone or proxy.GetSessionProxyManager().GetInLoadXMLState())


def _is_empty_render_view(view: Any) -> bool:
    shown = representations_of(view)
    return view.IsA("vtkSMRenderViewProxy") and not any(
        one.GetProperty("Input") and one.GetProperty("Visibility").GetElement(0) for one in shown
    )


def _file_name(proxy: Any) -> str:
    return str(proxy.GetProperty("FileName").GetElement(0) or "")


def _set(proxy: Any, **values: Any) -> None:
    for name, value in values.items():
        proxy.GetProperty(name).SetElement(0, value)
    proxy.UpdateVTKObjects()


def _rename(proxy: Any, name: str) -> None:
    manager = proxy.GetSessionProxyManager()
    before = manager.GetProxyName("sources", proxy)
    if before != name:
        manager.RegisterProxy("sources", name, proxy)
        manager.UnRegisterProxy("sources", before, proxy)


class _Opened:
    def __init__(self, reader: ReaderProxy) -> None:
        self.reader = reader
        self.is_named = False
        # Those of the dataset's other meshes, until they are shown.
        self.others: list[ReaderProxy] = []
        self.representations: set[int] = set()


class Opening:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._opened: list[_Opened] = []
        self._is_listening = self._is_working = False

    def add(self, reader: ReaderProxy) -> None:
        """It is being made, and not by a script."""
        proxy = reader.proxy()
        if _is_restored(proxy):
            return
        self._opened.append(_Opened(reader))
        proxy.GetProperty("Progressive").SetElement(0, 1)
        # One from the Sources menu gets its URL later.
        if proxy.GetXMLName() == "WavePatchURL":
            proxy.AddObserver("UpdateEvent", self._follow)
        if not self._is_listening:
            self._is_listening = True
            manager = proxy.GetSessionProxyManager()
            manager.AddObserver("RegisterEvent", self._follow)
            manager.GetSelectionModel("ActiveSources").AddObserver(
                "CurrentChangedEvent", self._follow
            )

    def _follow(self, *_: Any) -> None:
        if self._is_working:
            return
        self._is_working = True
        try:
            self._opened = [one for one in self._opened if one.reader.proxy() is not None]
            for opened in list(self._opened):
                proxy = opened.reader.proxy()
                # It becomes the active source once the window has listed it.
                active = proxy.GetSessionProxyManager().GetSelectionModel("ActiveSources")
                if active.GetCurrentProxy() is proxy and _file_name(proxy) and not opened.is_named:
                    opened.is_named = True
                    self._open_other_meshes(opened, proxy)
                    active.SetCurrentProxy(proxy, active.CLEAR_AND_SELECT)
                if self._show_new_representations(opened):
                    self._show_others(opened)
        finally:
            self._is_working = False

    def _open_other_meshes(self, opened: _Opened, first: Any) -> None:
        path = PurePosixPath(_file_name(first).replace("\\", "/"))
        dataset = (path.parent if path.name == "manifest.json" else path).name
        first.UpdatePipelineInformation()
        found = opened.reader.call("meshes_to_open")
        if found["warning"]:
            partner.report_error("WavePatchReader", found["warning"])
        controller = vtkSMParaViewPipelineControllerWithRendering()
        for index, (choice, name) in enumerate(found["meshes"]):
            chosen, label = ({choice: name}, f"{dataset}: {name}") if name else ({}, dataset)
            if index == 0:
                _set(first, **chosen)
                _rename(first, label)
                continue
            other = new_proxy(first, "sources", "WavePatchReader")
            controller.PreInitializeProxy(other)
            _set(other, FileName=_file_name(first), Progressive=1, **chosen)
            controller.PostInitializeProxy(other)
            controller.RegisterPipelineProxy(other, label)
            opened.others.append(self._session.readers[other.GetGlobalID()])
            self._opened.append(_Opened(opened.others[-1]))
            self._opened[-1].is_named = True

    def _show_new_representations(self, opened: _Opened) -> list[Any]:
        proxy = opened.reader.proxy()
        manager = proxy.GetSessionProxyManager()
        new = [
            one
            for one, _ in consumers_of(proxy)
            if manager.GetProxyName("representations", one)
            and one.GetGlobalID() not in opened.representations
        ]
        choices = proxy.GetProperty("RefineRegion").FindDomain("vtkSMProxyListDomain")
        for representation in new:
            opened.representations.add(representation.GetGlobalID())
            box = choices.FindProxy("implicit_functions", "Box")
            opened.reader.call("show_as_picture", representation=representation, box=box)
        return new

    def _show_others(self, opened: _Opened) -> None:
        """Apply shows only the reader that the window has made."""
        manager = self._session.own().GetSessionProxyManager()
        view = manager.GetSelectionModel("ActiveView").GetCurrentProxy()
        others, opened.others = opened.others, []
        # Apply would reset the camera only if it showed the view's first representation.
        if others and view is not None and _is_empty_render_view(view):
            view.ResetCamera(opened.reader.proxy().GetDataInformation(0).GetBounds())
        for other in [one for one in self._opened if one.reader in others]:
            proxy = other.reader.proxy()
            if view is None or not manager.GetProxyName("sources", proxy):
                continue
            vtkSMParaViewPipelineControllerWithRendering().Show(proxy, 0, view)
            for shown in self._show_new_representations(other):
                if shown.IsA("vtkSMPVRepresentationProxy") and shown.GetUsingScalarColoring():
                    shown.RescaleTransferFunctionToDataRange(True)
                    shown.SetScalarBarVisibility(view, True)
