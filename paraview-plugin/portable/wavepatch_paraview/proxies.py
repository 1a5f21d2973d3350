"""Makes the plugin's proxy from the compiled plugin's definition, so that they have one set of
property names, and each opens the other's state files."""

from __future__ import annotations

from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from paraview.util.vtkAlgorithm import smhint, smproperty, smproxy

from .reader import Reader
from .system import library

__all__ = ["library", "reader_proxy", "region_proxy"]


def _definition(name: str) -> ElementTree.Element:
    definitions = ElementTree.parse(Path(__file__).with_name("reader.xml"))
    (found,) = definitions.findall(f"*/*[@name='{name}']")
    return found


def _as_text(elements: list[ElementTree.Element]) -> str:
    return "".join(ElementTree.tostring(element, encoding="unicode") for element in elements)


def _properties(definition: ElementTree.Element, algorithm: type) -> list[ElementTree.Element]:
    """Those for which the algorithm has a method, and the groups and hints that they make up."""
    kept = [
        element
        for element in definition
        if hasattr(algorithm, element.get("command", ""))
        or element.tag == "Documentation"
        or element.get("name") == "TimestepValues"
    ]
    names = {element.get("name") for element in kept}
    for group in definition.findall("PropertyGroup"):
        if all(member.get("name") in names for member in group.findall("Property")):
            kept.append(group)
    for hints in [hints for element in kept for hints in element.findall("Hints")]:
        hints[:] = [hint for hint in hints if hint.get("property") in {None, *names}]
    return kept


def reader_proxy(class_name: str) -> Any:
    """`class_name` is where ParaView will find the result."""
    definition = _definition("WavePatchReader")

    # It refines nothing here, so it is shown only for turning it off.
    (progressive,) = definition.findall("*[@name='Progressive']")
    when_on = {"mode": "visibility", "property": "Progressive", "value": "1"}
    (hints,), (help_text,) = progressive.findall("Hints"), progressive.findall("Documentation")
    ElementTree.SubElement(hints, "PropertyWidgetDecorator", when_on, type="GenericDecorator")
    help_text.text = "This plugin then loads the whole step. Turn it off to choose a level."

    class WavePatchReader(Reader):
        pass

    proxy = smproperty.xml(_as_text(_properties(definition, Reader)))(WavePatchReader)
    proxy = smhint.xml(_as_text(definition.findall("Hints/*")))(proxy)
    attributes = {"class": class_name, "label": definition.get("label")}
    return smproxy.source(support_reload=False, **attributes)(proxy)


def region_proxy() -> Any:
    """Every state file of the compiled plugin has one."""
    attributes = _definition("WavePatchEverywhere").attrib
    plain = {"type": "Proxy", "group": "implicit_functions", "si_class": "vtkSIProxy"}
    return smproxy.source(support_reload=False, **plain, **attributes)(type("Region", (), {}))
