"""With Python 3.11, ParaView 5.11 loads no Python plugin, because it imports a function that this
Python has dropped. With this folder on PYTHONPATH, the function is there again."""

import inspect

vars(inspect).setdefault("getargspec", inspect.getfullargspec)
