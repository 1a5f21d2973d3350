"""Makes the plugin's proxies from the compiled plugin's definitions, so that they have one set of
property names, and each opens the other's state files."""

from __future__ import annotations

from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from paraview.util.vtkAlgorithm import smproperty, smproxy

from .client.session import watch_sessions
from .partner import library
from .server.messenger import Messenger
from .server.reader import Reader
from .server.writer import Writer

__all__ = ["define_proxies", "library", "watch_sessions"]

# What stands in for the compiled plugin's panel.
SUMMARY = """
<StringVectorProperty name="Summary" command="GetSummary" information_only="1"
                      number_of_elements="1" default_values="" panel_visibility="default">
  <Hints><Widget type="multi_line"/><WidgetHeight number_of_rows="5"/></Hints>
  <Documentation>What is loaded, and each field's tolerance.</Documentation>
</StringVectorProperty>"""

TIME = """
<DoubleVectorProperty name="Time" command="AddTime" clean_command="ClearTimes" repeat_command="1"
                      number_of_elements_per_command="1" is_internal="1"/>"""

MESSENGER = """
<SourceProxy name="WavePatchMessenger" processes="dataserver|renderserver">
  <StringVectorProperty name="Message" command="Receive" number_of_elements="1" is_internal="1"/>
  <StringVectorProperty name="Answer" command="GetAnswer" number_of_elements="1"
                        information_only="1"/>
</SourceProxy>"""


def _find(xml: str, name: str) -> ElementTree.Element:
    (found,) = ElementTree.fromstring(xml).findall(f"*/*[@name='{name}']")
    return found


def _reader_definition(xml: str) -> ElementTree.Element:
    reader = _find(xml, "WavePatchReader")
    reader.insert(2, ElementTree.fromstring(SUMMARY))
    return reader


def _url_reader_definition(xml: str) -> ElementTree.Element:
    """Python cannot add a dialog, so a URL is typed into a reader from the Sources menu. That lists
    only proxies that File > Open does not know."""
    reader = _reader_definition(xml)
    reader.attrib |= {"name": "WavePatchURL", "label": "WavePatch URL"}
    (file_name,), (hints,) = reader.findall("*[@name='FileName']"), reader.findall("Hints")
    file_name.set("panel_visibility", "default")
    file_name[:] = file_name.findall("Documentation")
    hints[:] = [hint for hint in hints if hint.tag != "ReaderFactory"]
    return reader


def _proxy(module: str, definition: ElementTree.Element, algorithm: type, **attributes: str) -> Any:
    name = definition.attrib["name"]
    inner = "".join(ElementTree.tostring(element, encoding="unicode") for element in definition)
    with_properties = smproperty.xml(inner)(type(name, (algorithm,), {}))
    attributes = definition.attrib | {"class": f"{module}.{name}"} | attributes
    return smproxy.source(support_reload=False, **attributes)(with_properties)


def define_proxies(module: str) -> dict[str, Any]:
    """By the names under which ParaView has to find them in the module of that name."""
    reading, template = (
        Path(__file__).with_name(name).read_text("utf-8")
        for name in ("reader.xml", "writer.xml.in")
    )
    writer = _find(library().call("with_option_properties", xml=template).result, "WavePatchWriter")
    writer.append(ElementTree.fromstring(TIME))
    messenger = ElementTree.fromstring(MESSENGER)
    region = _find(reading, "WavePatchEverywhere")
    plain = region.attrib | {
        "type": "Proxy",
        "group": "implicit_functions",
        "si_class": "vtkSIProxy",
    }
    return {
        "WavePatchReader": _proxy(module, _reader_definition(reading), Reader),
        "WavePatchURL": _proxy(module, _url_reader_definition(reading), Reader),
        "WavePatchWriter": _proxy(module, writer, Writer, group="writers", type="WriterProxy"),
        "WavePatchMessenger": _proxy(module, messenger, Messenger, group="misc"),
        "WavePatchEverywhere": _proxy(module, region, object, **plain),
    }
