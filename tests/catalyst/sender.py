"""For scripts that play a Catalyst 2 simulation: makes real Conduit nodes of dicts and arrays."""

import ctypes
import json
import os
from ctypes import c_char_p, c_int64, c_void_p
from pathlib import Path

# Before NumPy, which would bring a libstdc++ that is too old for Conduit.
LIBRARY = ctypes.CDLL(os.environ["LIBCATALYST"])

import numpy as np  # noqa: E402
from bent_meshes import bent, hexahedra  # noqa: E402, F401

PREFIX = "conduit_" if hasattr(LIBRARY, "conduit_node_create") else "catalyst_conduit_"
statuses = []


def conduit(name, *arguments):
    function = getattr(LIBRARY, PREFIX + "node_" + name)
    function.restype = c_char_p if name == "to_json" else c_void_p
    result = function(*[c_int64(a) if isinstance(a, int) else a for a in arguments])
    return result if name == "to_json" else c_void_p(result)


def fill(node, value, kept):
    if isinstance(value, dict):
        for name, child in value.items():
            fill(conduit("fetch", node, name.encode()), child, kept)
    elif isinstance(value, list):
        for child in value:
            fill(conduit("append", node), child, kept)
    elif isinstance(value, str):
        conduit("set_char8_str", node, value.encode())
    else:
        array = np.asarray(value)
        array = array if array.ndim == 1 else array.ravel()
        kept.append(array)
        # From the start of its buffer, so that a view has an offset.
        base = array.base if isinstance(array.base, np.ndarray) else array
        layout = array.size, array.ctypes.data - base.ctypes.data, *array.strides, array.itemsize, 0
        setter = f"set_external_{array.dtype.name}_ptr_detailed"
        conduit(setter, node, c_void_p(base.ctypes.data), *layout)


def call(function, tree):
    node, kept = conduit("create"), []
    fill(node, tree, kept)
    statuses.append(getattr(LIBRARY, "catalyst_" + function)(node))
    if function == "about":
        return json.loads(conduit("to_json", node))
    conduit("destroy", node)
    return None


def initialize(**catalyst):
    call("initialize", {"catalyst": catalyst})


def execute(step, **channels):
    state = {} if step is None else {"timestep": step, "time": step / 4}
    call("execute", {"catalyst": {"state": state, "channels": channels}})


def finalize(rank=0):
    call("finalize", {})
    Path(f"statuses-{rank}.json").write_text(json.dumps(statuses))


def mesh(data, kind="mesh", **more):
    return {"type": kind, "data": data, **more}


def field(values, association="vertex", topology="mesh", **more):
    return {"association": association, "topology": topology, "values": values, **more}


def code(lo, hi):
    k, j, i = np.mgrid[lo[2] : hi[2], lo[1] : hi[1], lo[0] : hi[0]]
    return i + 100.0 * j + 10000 * k


def domain(lo, hi, ghosts=0, rectilinear=False, index=None):
    """The cells from lo to hi and their points, inside layers of ghosts that hold NaN."""
    lo, hi = np.array(lo) - ghosts, np.array(hi) + ghosts
    points, cells = code(lo, hi + 1), code(lo, hi)
    fields = {"p": field(points), "c": field(cells, "element")}
    if ghosts:
        for values in points, cells:
            inner = values[(slice(ghosts, -ghosts),) * 3].copy()
            values[:] = np.pad(inner, ghosts, constant_values=np.nan)
        fields["ascent_ghosts"] = field(np.isnan(cells).astype("i4"), "element")
    kind = "rectilinear" if rectilinear else "uniform"
    coordinates = {"type": kind}
    for axis, (x, i, step) in enumerate(zip("xyz", "ijk", (1, 2, 5), strict=True)):
        if rectilinear:
            coordinates[f"values/{x}"] = np.arange(lo[axis], hi[axis] + 1.0) ** 2
        else:
            coordinates[f"dims/{i}"] = np.int32(hi[axis] - lo[axis] + 1)
            coordinates[f"origin/{x}"] = lo[axis] * step + 0.5
            coordinates[f"spacing/d{x}"] = step
    topology = {"type": kind, "coordset": "coords"}
    if index:
        topology["elements/origin"] = dict(zip(index, lo, strict=True))
    return {
        "coordsets": {"coords": coordinates},
        "topologies": {"mesh": topology},
        "fields": fields,
    }


def slab(which, **options):
    """One of four that make the cells from (2, 3, 4) to (10, 11, 12)."""
    return domain((2 + 2 * which, 3, 4), (4 + 2 * which, 11, 12), **options)


def points(axes, fields, name="mesh", connectivity=None):
    topology = {"type": "points", "coordset": name}
    if connectivity is not None:
        topology["type"] = "unstructured"
        topology["elements"] = {"shape": "point", "connectivity": connectivity}
    return {
        f"coordsets/{name}": {"type": "explicit", "values": dict(zip("xyz", axes, strict=False))},
        f"topologies/{name}": topology,
        **{f"fields/{key}": {**value, "topology": name} for key, value in fields.items()},
    }


def explicit(xyz, topology, fields):
    """A domain whose coordinates are views of one array, with a column for each axis."""
    values = {x: xyz[:, axis] for axis, x in enumerate("xyz"[: xyz.shape[1]])}
    return {
        "coordsets": {"coords": {"type": "explicit", "values": values}},
        "topologies": {"mesh": {"coordset": "coords", **topology}},
        "fields": fields,
    }


def unstructured(xyz, elements, fields=(), **more):
    return explicit(xyz, {"type": "unstructured", "elements": elements, **more}, dict(fields))


def structured(xyz, dims, fields=(), origin=None):
    topology = {"type": "structured", "elements/dims": dict(zip("ijk", dims, strict=False))}
    if origin is not None:
        topology["elements/origin"] = dict(zip(("i0", "j0", "k0"), origin, strict=False))
    return explicit(xyz.reshape(-1, xyz.shape[-1]), topology, dict(fields))
