"""What runs on every rank of ParaView's server: the VTK algorithms."""
