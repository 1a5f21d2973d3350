!> Writes and reads datasets. Indices count from 1; levels and step numbers are as everywhere.
module wavepatch
  use wavepatch_reader
  use wavepatch_write_interfaces, only: wavepatch_options, wavepatch_writer, wavepatch_statistics, &
    wavepatch_output, wavepatch_output_grid, wavepatch_output_particles, wavepatch_output_field, &
    wavepatch_create, wavepatch_append, wavepatch_overwrite
  use wavepatch_describing, only: wavepatch_set_option, wavepatch_set_attribute, &
    wavepatch_begin_step, wavepatch_add_grid, wavepatch_add_particles, wavepatch_add_field, &
    wavepatch_free
  use wavepatch_describing_amr, only: wavepatch_output_amr, wavepatch_add_amr, &
    wavepatch_add_field, wavepatch_set_attribute
  use wavepatch_describing_curvilinear, only: wavepatch_output_curvilinear, &
    wavepatch_add_curvilinear, wavepatch_add_block, wavepatch_set_attribute
  use wavepatch_describing_unstructured, only: wavepatch_output_unstructured, &
    wavepatch_add_unstructured, wavepatch_add_piece, wavepatch_add_field, wavepatch_set_attribute
  use wavepatch_describing_lists, only: wavepatch_set_attribute
  use wavepatch_describing_variables, only: wavepatch_add_variable
  use wavepatch_removing, only: wavepatch_remove_steps
  use wavepatch_add_arrays
  use wavepatch_writing, only: wavepatch_open, wavepatch_write, wavepatch_write_async, &
    wavepatch_wait, wavepatch_last_step, wavepatch_close
  implicit none
end module
