"""The contenders, by their names in options and JSON, with their labels in the report."""

CODECS = {
    "interp": "wavepatch interp",
    "zfp": "wavepatch zfp",
    "zfpy": "zfp (zfpy)",
    "libzfp": "zfp (system library)",
    "sz3": "SZ3",
    "sperr": "SPERR",
    "lossless": "wavepatch lossless",
    "shuffle+zstd": "Shuffle + zstd 1",
}
CODEC_PEERS = ["zfpy", "sz3", "sperr"]
"""Those that can be left out. The rest are part of codec_benchmark."""

SYSTEMS = {
    "wavepatch": "wavepatch",
    "raw": "Raw MPI-IO",
    "hdf5-zfp": "HDF5 + zfp",
    "hdf5-sz3": "HDF5 + SZ3",
    "adios2-zfp": "ADIOS2 + zfp",
    "openvisus": "OpenVisus + zfp",
}
WRITES = ["aligned", "unaligned", "aligned, synced", "unaligned, synced", "slow disk"]
PLANES = ["x plane", "y plane", "z plane"]
READS = ["level 3", *PLANES, "box", "whole"]
