from pathlib import Path

from spack.package import depends_on, extends, license, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Wavepatch(CMakePackage):  # type: ignore[misc]
    """Compressed, multiresolution output for MPI simulations."""

    # The checkout that this file is in.
    git = Path(__file__).resolve().parents[6].as_uri()

    license("BSD-3-Clause")
    version("main", branch="main")

    variant("mpi", default=True, description="Write from several ranks")
    variant("tools", default=True, description="Build the command line, IDX and Catalyst 2")
    variant("fortran", default=False, description="Build the Fortran module")
    variant("python", default=False, description="Build the Python package")
    variant("http", default=True, description="Read datasets from web servers")
    variant("netcdf", default=True, when="+tools", description="Convert NetCDF files")
    variant("hdf5", default=True, when="+tools", description="Convert HDF5 and openPMD files")
    variant("plots", default=False, when="+tools", description="Draw the plots of sweep")
    variant("paraview", default=False, description="Build the ParaView plugin")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("cmake@3.22:", type="build")
    depends_on("zfp@1:")
    depends_on("zstd")
    depends_on("xxhash")
    depends_on("highway@1:")
    depends_on("nlohmann-json@3.9:", type="build")
    depends_on("utf8cpp", type="build")
    depends_on("mpi", when="+mpi")
    depends_on("curl@7.66:", when="+http")
    depends_on("netcdf-c@4.8:", when="+netcdf")
    depends_on("hdf5@1.10:", when="+hdf5")
    depends_on("cairo +png +pdf +svg", when="+plots")
    depends_on("pkgconfig", type="build", when="+plots")
    for needs_tools in ("+tools", "+paraview+mpi"):
        depends_on("cli11@2:", type="build", when=needs_tools)
        depends_on("zlib-api", when=needs_tools)
    depends_on("paraview@5.11:5 +python", when="+paraview")
    depends_on("paraview +mpi", when="+paraview+mpi")
    extends("python", when="+python")
    depends_on("python@3.10:", type=("build", "run"), when="+python")
    depends_on("py-numpy@1.23:", type="run", when="+python")

    def cmake_args(self) -> list[str]:
        parts = "mpi", "tools", "fortran", "python", "http", "netcdf", "hdf5", "plots", "paraview"
        chosen = [self.define_from_variant(f"WAVEPATCH_{part.upper()}", part) for part in parts]
        return [*chosen, self.define("WAVEPATCH_SAMPLES", False)]
