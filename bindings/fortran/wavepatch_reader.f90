!> Reads datasets, without MPI. Indices count from 1; levels and step numbers are as everywhere.
module wavepatch_reader
  use wavepatch_inquiry
  use wavepatch_read_amr_meshes
  use wavepatch_read_grids
  use wavepatch_read_particle_sets
  implicit none
  private

  public :: wavepatch_ok, wavepatch_invalid_argument, wavepatch_not_found, wavepatch_exists
  public :: wavepatch_io, wavepatch_damaged, wavepatch_unsupported, wavepatch_out_of_memory
  public :: wavepatch_stale, wavepatch_busy, wavepatch_message
  public :: wavepatch_int8, wavepatch_uint8, wavepatch_int16, wavepatch_uint16, wavepatch_int32
  public :: wavepatch_uint32, wavepatch_int64, wavepatch_uint64, wavepatch_float32
  public :: wavepatch_float64, wavepatch_point, wavepatch_cell

  public :: wavepatch_dataset, wavepatch_step, wavepatch_field, wavepatch_particle_set
  public :: wavepatch_open, wavepatch_refresh, wavepatch_read, wavepatch_close

  public :: wavepatch_dataset_info, wavepatch_step_info, wavepatch_field_info
  public :: wavepatch_particle_set_info, wavepatch_inquire
  public :: wavepatch_attributes, wavepatch_get_attribute, wavepatch_attribute_count
  public :: wavepatch_attribute_name

  public :: wavepatch_amr, wavepatch_amr_field, wavepatch_amr_info, wavepatch_amr_boxes
  public :: wavepatch_read_amr

  public :: wavepatch_particles, wavepatch_filter, wavepatch_where, wavepatch_magnitude
  public :: wavepatch_particle_level, wavepatch_read_particles, wavepatch_particle_count
  public :: wavepatch_get_values, wavepatch_free
end module
