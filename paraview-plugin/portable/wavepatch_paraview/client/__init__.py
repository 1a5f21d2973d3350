"""What runs in ParaView's client: the reader's proxy, and the window.

Python's garbage collector takes an observer to belong to the wrapper of its subject, and clears it
with that, though VTK still calls it. So every observer here is a method of an object that the
module `session` keeps reachable. Those objects know proxies by id, so as not to keep them alive.
"""
