"""The Client of proxy/client.hpp, for one call of the library."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING, Any

from paraview.modules.vtkRemotingServerManager import vtkSMPropertyHelper
from paraview.modules.vtkRemotingViews import vtkSMTransferFunctionProxy
from vtkmodules.vtkCommonCore import vtkCollection, vtkVariant
from vtkmodules.vtkCommonDataModel import vtkDataObject, vtkDataObjectTypes

from .. import partner

if TYPE_CHECKING:
    from .reader_proxy import ReaderProxy

# The last four of ProxyFacts::Kind, of which the later are kinds of the first.
KINDS = "vtkSMSourceProxy", "vtkSMWriterProxy", "vtkSMRepresentationProxy", "vtkSMViewProxy"


def new_proxy(beside: Any, group: str, name: str) -> Any:
    proxy = beside.GetSessionProxyManager().NewProxy(group, name)
    proxy.UnRegister(None)  # Python has a reference of its own.
    return proxy


def consumers_of(proxy: Any) -> list[tuple[Any, Any]]:
    """Each with its property."""
    places = range(proxy.GetNumberOfConsumers())
    found = ((proxy.GetConsumerProxy(at), proxy.GetConsumerProperty(at)) for at in places)
    return [
        (consumer, used) for consumer, used in found if consumer is not None and used is not None
    ]


def _text(value: str | bytes | None) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else value or ""


class Client:
    def __init__(self, owner: ReaderProxy) -> None:
        self._owner = owner
        self._reader = owner.proxy()
        self._proxies: dict[int, Any] = {0: None}

    def handle_of(self, proxy: Any) -> int:
        if proxy is None:
            return 0
        self._proxies[id(proxy)] = proxy
        return id(proxy)

    def reader(self) -> int:
        return self.handle_of(self._reader)

    def sources(self) -> list[int]:
        found = vtkCollection()
        self._reader.GetSessionProxyManager().GetProxies("sources", found)
        return [self.handle_of(found.GetItemAsObject(at)) for at in range(found.GetNumberOfItems())]

    def facts_of(self, handle: int) -> tuple[str, int, int, int]:
        proxy = self._proxies[handle]
        kind = max((at for at, name in enumerate(KINDS, 1) if proxy.IsA(name)), default=0)
        global_id = proxy.GetGlobalID() if proxy.GetObjectsCreated() else 0
        return proxy.GetXMLName() or "", kind, global_id, self.handle_of(proxy.GetParentProxy())

    def consumers_of(self, handle: int) -> list[tuple[int, int]]:
        def port(used: Any) -> int:
            return (
                used.GetPortIndex() if used.IsA("vtkSMInputProperty") and used.GetCommand() else -1
            )

        return [
            (self.handle_of(one), port(used)) for one, used in consumers_of(self._proxies[handle])
        ]

    def takes_only_blocks(self, consumer: int, producer: int) -> bool:
        used = [p for one, p in consumers_of(self._proxies[producer]) if id(one) == consumer]
        domains = filter(None, (one.FindDomain("vtkSMDataTypeDomain") for one in used))
        # A domain tells its types only in this text.
        names = re.findall(r"vtk\w+", " ".join(one.GetDomainDescription() for one in domains))
        type_id = vtkDataObjectTypes.GetTypeIdFromClassName
        return bool(names) and all(
            vtkDataObjectTypes.TypeIdIsA(type_id(name), type_id("vtkCompositeDataSet"))
            for name in names
        )

    def _elements(self, handle: int, name: str, as_text: bool) -> list[Any]:
        found = self._proxies[handle].GetProperty(name)
        if found is None or not found.IsA("vtkSMVectorProperty"):
            return []
        count = (
            found.GetNumberOfElements() if found.IsA("vtkSMStringVectorProperty") == as_text else 0
        )
        return [found.GetElement(at) for at in range(count)]

    def numbers_of(self, handle: int, name: str) -> list[float]:
        return self._elements(handle, name, as_text=False)

    def texts_of(self, handle: int, name: str) -> list[str]:
        return [*map(_text, self._elements(handle, name, as_text=True))]

    def proxies_of(self, handle: int, name: str) -> list[int]:
        found = self._proxies[handle].GetProperty(name)
        if found is None or not found.IsA("vtkSMProxyProperty"):
            return []
        return [self.handle_of(found.GetProxy(at)) for at in range(found.GetNumberOfProxies())]

    def set_numbers(self, handle: int, name: str, values: list[float]) -> None:
        for at, value in enumerate(values):
            self._proxies[handle].GetProperty(name).SetElement(at, value)
        self._proxies[handle].UpdateProperty(name)

    def annotation_of(self, handle: int, key: str) -> str:
        return _text(self._proxies[handle].GetAnnotation(key))

    def annotate(self, handle: int, key: str, text: str) -> None:
        self._proxies[handle].SetAnnotation(key, text)

    def watch_view(self, view: int) -> tuple[Any, ...]:
        return self._owner.session.watch_view(self._proxies[view]).describe()

    def set_representation_type(self, representation: int, name: str) -> None:
        self._proxies[representation].SetRepresentationType(name)

    def colour_by(self, representation: int, field: str, of_cells: bool) -> None:
        place = vtkDataObject.CELL if of_cells else vtkDataObject.POINT
        self._proxies[representation].SetScalarColoring(field, place)

    def extend_range(self, function: int, low: float, high: float) -> None:
        vtkSMTransferFunctionProxy.RescaleTransferFunction(self._proxies[function], low, high, True)

    def loaded_size(self) -> tuple[float, int]:
        loaded = self._reader.GetDataInformation(0)
        bounds = loaded.GetBounds()
        return math.dist(bounds[::2], bounds[1::2]), loaded.GetNumberOfCells()

    def selection_of(self, source: int) -> int:
        return self.handle_of(self._proxies[source].GetSelectionInput(0))

    def selection_filter_of(self, source: int) -> int:
        return self.handle_of(self._proxies[source].GetSelectionOutput(0))

    def was_picked_in(self, view: int, index: int) -> bool:
        last = self._proxies[view].GetClientSideObject().GetLastSelection()
        count = 0 if last is None else last.GetNumberOfNodes()
        lists = (last.GetNode(at).GetSelectionList() for at in range(count))
        return any(ids is not None and ids.LookupValue(vtkVariant(index)) >= 0 for ids in lists)

    def locate(self, representation: int, *picked: int) -> Any:
        return self._owner.ask("locate", self._proxies[representation], *picked)

    def select_by_query(self, source: int, part: int, text: str, of_cells: bool) -> None:
        query = new_proxy(self._reader, "sources", "SelectionQuerySource")
        place = vtkDataObject.CELL if of_cells else vtkDataObject.POINT
        query.GetProperty("ElementType").SetElement(0, place)
        query.GetProperty("QueryString").SetElement(0, text)
        query.UpdateVTKObjects()
        if part < 0:
            self._proxies[source].SetSelectionInput(0, query, 0)
            return
        selection = self._proxies[source].GetSelectionInput(0)
        vtkSMPropertyHelper(selection, "Input").Set(part, query)
        selection.UpdateVTKObjects()

    def refuse_selection(self, source: int, reason: str) -> None:
        partner.report_error("WavePatchReader", reason)
        self._proxies[source].CleanSelectionInputs(0)

    def send_routes(self, routes: list[tuple[int, int, str]], new_view_time: float | None) -> None:
        by_id = [(self._proxies[one].GetGlobalID(), port, need) for one, port, need in routes]
        self._owner.tell("set_routes", self._reader, by_id, new_view_time)

    def drop_outputs(self, handle: int) -> None:
        self._owner.tell("drop_outputs", self._proxies[handle])

    def send_scene(self, scene: str) -> None:
        self._owner.tell("set_scene", self._reader, scene)

    def refine_for(self, seconds: float) -> None:
        self._reader.GetSession().PrepareProgress()
        self._owner.tell("refine_for", self._reader, seconds)
        self._reader.GetSession().CleanupPendingProgress()

    def fetch_status(self) -> str:
        self._reader.UpdatePropertyInformation(self._reader.GetProperty("Status"))
        return _text(self._reader.GetProperty("Status").GetElement(0))

    def mark_dirty(self, handle: int) -> None:
        consumer = self._proxies[handle]
        if consumer.IsA("vtkSMRepresentationProxy") and consumer.GetObjectsCreated():
            self._owner.tell("mark_modified", consumer)
            consumer.GetClientSideObject().MarkModified()
        consumer.MarkDirty(self._reader)

    def update_reader(self, time: float | None) -> None:
        self._owner.update_pipeline(*([] if time is None else [time]))
