"""Finds the plugin's proxies as ParaView makes them, and tells the readers of every update."""

from __future__ import annotations

import traceback
from typing import Any

# Without these, views and scenes lack their methods.
import paraview.modules.vtkRemotingAnimation
import paraview.modules.vtkRemotingViews  # noqa: F401
from paraview.modules.vtkRemotingCore import vtkProcessModule
from paraview.modules.vtkRemotingServerManager import vtkPVSessionBase, vtkSMProxyIterator
from vtkmodules.util.misc import calldata_type
from vtkmodules.util.vtkConstants import VTK_INT
from vtkmodules.vtkCommonCore import vtkWeakReference

from .client import consumers_of
from .opening import Opening
from .reader_proxy import ReaderProxy
from .view import View
from .window import Window
from .writer_proxy import WriterProxy

_sessions: list[Session] = []


def _is_filter_or_writer(proxy: Any) -> bool:
    """Views and representations are left out, since rendering reports their changes."""
    return bool(proxy.IsA("vtkSMSourceProxy") and not proxy.IsA("vtkSMRepresentationProxy"))


def _is_ours(proxy: Any, *kinds: str) -> bool:
    """The compiled plugin's proxies have the same names. A prototype has no location."""
    endings = tuple(f".WavePatch{kind}" for kind in kinds)
    return bool(proxy.GetLocation() and (proxy.GetVTKClassName() or "").endswith(endings))


class Session:
    def __init__(self, session: Any) -> None:
        self._own = vtkWeakReference()
        self._own.Set(session)
        self.readers: dict[int, ReaderProxy] = {}
        self.views: dict[int, View] = {}
        self._writers: dict[int, WriterProxy] = {}
        self._window = Window(self)
        self._opening = Opening(self)

        session.AddObserver(vtkPVSessionBase.RegisterRemoteObjectEvent, self._on_created)
        session.AddObserver(vtkPVSessionBase.UnRegisterRemoteObjectEvent, self._on_deleted)
        # No event says that the pipeline has changed, but every update starts progress first.
        session.GetProgressHandler().AddObserver("StartEvent", self._on_update_started)
        session.GetProgressHandler().AddObserver("EndEvent", self._on_update_ended)
        if session.GetSessionProxyManager() is not None:
            existing = vtkSMProxyIterator()
            existing.SetSession(session)
            existing.Begin()
            while not existing.IsAtEnd():
                self._watch_changes(existing.GetProxy())
                existing.Next()

    def own(self) -> Any:
        return self._own.Get()

    def find(self, proxy_id: int) -> Any:
        session = self.own()
        return None if session is None else session.GetRemoteObject(proxy_id)

    def watch_view(self, proxy: Any) -> View:
        if proxy.GetGlobalID() not in self.views:
            self.views[proxy.GetGlobalID()] = View(self, proxy)
        view = self.views[proxy.GetGlobalID()]
        self._window.attach(view)
        return view

    def before_update(self) -> None:
        self._window.wake()
        for reader in list(self.readers.values()):
            proxy = reader.proxy()
            if proxy is not None and proxy.GetObjectsCreated():
                reader.call("before_update")

    @calldata_type(VTK_INT)  # type: ignore[untyped-decorator]
    def _on_created(self, session: Any, _event: str, proxy_id: int) -> None:
        proxy = session.GetRemoteObject(proxy_id)
        if proxy is None or not proxy.IsA("vtkSMProxy"):
            return
        self._watch_changes(proxy)
        if _is_ours(proxy, "Writer"):
            self._writers[proxy_id] = WriterProxy(self, proxy)
        if _is_ours(proxy, "Reader", "URL"):
            self.readers[proxy_id] = ReaderProxy(self, proxy)
            is_from_script = len(traceback.extract_stack(limit=2)) > 1
            if not is_from_script:
                self._opening.add(self.readers[proxy_id])

    @calldata_type(VTK_INT)  # type: ignore[untyped-decorator]
    def _on_deleted(self, _session: Any, _event: str, proxy_id: int) -> None:
        self.views.pop(proxy_id, None)
        self._writers.pop(proxy_id, None)
        if proxy_id in self.readers:
            self.readers.pop(proxy_id).forget()
            self._window.wake()

    def _watch_changes(self, proxy: Any) -> None:
        is_drawn = proxy.IsA("vtkSMViewProxy") or proxy.IsA("vtkSMRepresentationProxy")
        if not is_drawn and proxy.GetXMLName() != "WavePatchMessenger":
            proxy.AddObserver("UpdateEvent", self._on_proxy_changed)

    def _on_proxy_changed(self, proxy: Any, _event: str) -> None:
        """ParaView saves an animation as one long update, while key frames move slices and Python
        cues add filters. Save Geometry writes its first frame without any update."""
        if not self.readers or self.own() is None:
            return
        self._window.wake()
        # A filter's plane, point or transform is a proxy of its own.
        affected = [proxy, *(consumer for consumer, _ in consumers_of(proxy))]
        if proxy.GetXMLName() == "XMLPVAnimationWriter":
            self.before_update()
            # In ParaView 6 it takes what the representations have, even if that is out of date.
            for view in list(self.views.values()):
                view.proxy().Update()
        elif self.own().GetPendingProgress() and any(map(_is_filter_or_writer, affected)):
            self.before_update()

    def _on_update_started(self, *_: Any) -> None:
        for view in self.views.values():
            view.is_exported = False
        self.before_update()

    def _on_update_ended(self, *_: Any) -> None:
        for reader in list(self.readers.values()):
            if reader.proxy() is not None:
                reader.call("after_update")


def _watch_new_sessions(*_: Any) -> None:
    sessions = vtkProcessModule.GetProcessModule().NewSessionIterator()
    sessions.InitTraversal()
    while not sessions.IsDoneWithTraversal():
        session = sessions.GetCurrentSession()
        # ParaView 6 announces a session again when it is reset.
        if session.IsA("vtkSMSession") and all(one.own() is not session for one in _sessions):
            _sessions.append(Session(session))
        sessions.GoToNextItem()


def watch_sessions() -> None:
    vtkProcessModule.GetProcessModule().AddObserver("ConnectionCreatedEvent", _watch_new_sessions)
    _watch_new_sessions()
