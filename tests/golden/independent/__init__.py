"""A reader written from docs/format.md and docs/format-meshes.md, to show that they suffice.

It shares no code with the product. `met` collects the parts of the format that it has come across.
"""

from .dataset import Dataset
from .primitives import met

__all__ = ["Dataset", "met"]
