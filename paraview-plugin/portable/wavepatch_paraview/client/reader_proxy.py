"""Connects the library's ReaderProxy to ParaView's events."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from paraview.modules.vtkRemotingCore import vtkPVDataInformation
from vtkmodules.util.misc import calldata_type
from vtkmodules.util.vtkConstants import VTK_STRING
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkRectilinearGrid

from .. import partner
from .._library import Reply
from ..data_sets import copy_array
from .client import Client, new_proxy

if TYPE_CHECKING:
    from .session import Session


def _extend_to_grid(information: Any, points: list[int], bounds: list[float]) -> None:
    """Python cannot set the reported extent, but it can add the grid's first and last point."""
    is_rectilinear = information.GetDataClassName() == "vtkRectilinearGrid"
    for end, index in enumerate([[0, 0, 0], [count - 1 for count in points]]):
        extent = information.GetExtent()
        if list(extent[end::2]) == index and extent[0] <= extent[1]:
            continue
        corner = vtkRectilinearGrid() if is_rectilinear else vtkImageData()
        corner.SetExtent([at for at in index for _ in range(2)])
        if is_rectilinear:
            for axis, place in zip("XYZ", bounds[end::2]):
                getattr(corner, f"Get{axis}Coordinates")().SetTuple1(0, place)
        else:
            corner.SetOrigin([place - at for place, at in zip(bounds[end::2], index)])
        added = vtkPVDataInformation()
        added.CopyFromObject(corner)
        # Or the arrays would count as partial.
        for place in range(3):
            added.GetAttributeInformation(place).Initialize()
        information.AddInformation(added)


class ReaderProxy:
    def __init__(self, session: Session, proxy: Any) -> None:
        self.session = session
        self._id = proxy.GetGlobalID()
        self._own = partner.library().call("new_proxy")
        self._messenger: Any = None
        self._secrets: Reply | None = None
        self._has_unsent_secrets = False
        self._may_be_out_of_date = False
        self._watches_data_information = False

        proxy.AddObserver("UpdatePropertyEvent", self._on_property_pushed)
        proxy.AddObserver("UpdateDataEvent", self._on_data_updated)
        proxy.GetProperty("FileName").AddObserver("ModifiedEvent", self._take_secrets)
        self._take_secrets(proxy.GetProperty("FileName"))
        # Scripts then call this one. The garbage collector must not clear the attributes either.
        self._attributes = vars(proxy)
        self._attributes["UpdatePipeline"] = self.update_pipeline

    def proxy(self) -> Any:
        return self.session.find(self._id)

    def forget(self) -> None:
        self._messenger = self._secrets = None

    def call(self, name: str, **proxies: Any) -> Any:
        client = Client(self)
        handles = {key: client.handle_of(proxy) for key, proxy in proxies.items()}
        return partner.call(name, self._own, client, **handles).result

    def status(self) -> dict[str, Any]:
        return dict(json.loads(self.call("proxy_status")))

    def tell(self, method: str, proxy: Any, *arguments: Any) -> None:
        """Calls a method of server/messenger.py on every rank."""
        if self._messenger is None:
            self._messenger = new_proxy(proxy, "misc", "WavePatchMessenger")
            self._messenger.PrototypeOn()  # Undo then leaves it alone.
        message = json.dumps([method, proxy.GetGlobalID(), *arguments])
        self._messenger.GetProperty("Message").SetElement(0, message)
        self._messenger.UpdateProperty("Message", 1)

    def ask(self, method: str, proxy: Any, *arguments: Any) -> Any:
        self.tell(method, proxy, *arguments)
        self._messenger.UpdatePropertyInformation()
        return json.loads(self._messenger.GetProperty("Answer").GetElement(0))

    def update_pipeline(self, *time: float) -> None:
        """An update of a side output counts as one of the reader, though its own has not run."""
        proxy = self.proxy()
        if self._may_be_out_of_date and not time:
            proxy.MarkDirty(proxy)
        type(proxy).UpdatePipeline(proxy, *time)
        self._may_be_out_of_date = False

    @calldata_type(VTK_STRING)  # type: ignore[untyped-decorator]
    def _on_property_pushed(self, _proxy: Any, _event: str, name: str | None) -> None:
        self._send_secrets()
        if name == "Refine":
            self.call("refine")

    def _take_secrets(self, file_name: Any, *_: Any) -> None:
        """State files and traces save every property. So a URL's password and query are taken out
        of FileName as soon as it is set, and reach the reader by a message."""
        typed = file_name.GetElement(0) if file_name.GetNumberOfElements() else ""
        if not isinstance(typed, str):
            return
        before = self._secrets.result["with_secrets"] if self._secrets else ""
        self._secrets = partner.library().call("split_secrets", location=typed)
        self._has_unsent_secrets |= bool(before or self._secrets.result["with_secrets"])
        if self._secrets.result["bare"] != typed:
            file_name.SetElement(0, self._secrets.result["bare"])

    def _send_secrets(self) -> None:
        if self._has_unsent_secrets and self._secrets:
            self._has_unsent_secrets = False
            self.tell("set_secrets", self.proxy(), self._secrets.result)

    def _on_data_updated(self, proxy: Any, _event: str) -> None:
        self._may_be_out_of_date |= self.call("after_update")["has_side_outputs"]
        if not self._watches_data_information:
            self._watches_data_information = True
            information = proxy.GetDataInformation(0)
            information.AddObserver("ModifiedEvent", self._report_whole_mesh)
            self._report_whole_mesh(information)

    def _report_whole_mesh(self, information: Any, *_: Any) -> None:
        whole = self.call("whole_mesh")
        if whole["points"]:
            _extend_to_grid(information, whole["points"], whole["bounds"])
        for place, arrays in enumerate(whole["arrays"]):
            for array in arrays:
                if found := information.GetArrayInformation(array["name"], place):
                    found.CopyFromArray(copy_array(array))
