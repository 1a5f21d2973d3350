"""What runs in ParaView's client: the reader's proxy, and the window."""
