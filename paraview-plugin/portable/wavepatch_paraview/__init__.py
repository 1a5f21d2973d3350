"""The modules of wavepatch_plugin.py. They keep to Python 3.9, which ParaView 5.11 has."""
