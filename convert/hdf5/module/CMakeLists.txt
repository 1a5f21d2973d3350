# Not find_package(HDF5): ParaView's package calls that too, and its cache holds only one variant.
find_path(WAVEPATCH_HDF5_INCLUDE_DIR H5public.h
  HINTS ${HDF5_ROOT} ENV HDF5_ROOT PATH_SUFFIXES hdf5/serial include REQUIRED)
find_library(WAVEPATCH_HDF5_LIBRARY NAMES hdf5_serial hdf5 NAMES_PER_DIR
  HINTS ${HDF5_ROOT} ENV HDF5_ROOT PATH_SUFFIXES lib REQUIRED)

wavepatch_formats_module(hdf5 wavepatch::core ${WAVEPATCH_HDF5_LIBRARY})
target_include_directories(wavepatch_hdf5_formats SYSTEM PRIVATE ${WAVEPATCH_HDF5_INCLUDE_DIR})
# Where a site has only a parallel libhdf5, its headers include mpi.h.
if(TARGET MPI::MPI_C)
  target_link_libraries(wavepatch_hdf5_formats PRIVATE MPI::MPI_C)
endif()
