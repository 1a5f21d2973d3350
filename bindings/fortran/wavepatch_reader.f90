!> Reads datasets, without MPI. Indices count from 1; levels and step numbers are as everywhere.
module wavepatch_reader
  use wavepatch_cell_types
  use wavepatch_inquiry
  use wavepatch_read_amr_meshes
  use wavepatch_read_curvilinear_meshes
  use wavepatch_read_grids
  use wavepatch_read_particle_sets
  use wavepatch_read_unstructured_meshes
  use wavepatch_read_variables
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
  public :: wavepatch_attribute_name, wavepatch_complex64, wavepatch_complex128
  public :: wavepatch_variable_info, wavepatch_read_variable

  public :: wavepatch_amr, wavepatch_amr_field, wavepatch_amr_info, wavepatch_amr_boxes
  public :: wavepatch_read_amr

  public :: wavepatch_curvilinear, wavepatch_curvilinear_info, wavepatch_block, wavepatch_block_info
  public :: wavepatch_block_samples, wavepatch_read_block, wavepatch_block_boxes_meeting

  public :: wavepatch_unstructured, wavepatch_unstructured_info, wavepatch_cell_count
  public :: wavepatch_cells, wavepatch_read_cells
  public :: wavepatch_empty_cell, wavepatch_vertex, wavepatch_poly_vertex, wavepatch_line
  public :: wavepatch_poly_line, wavepatch_triangle, wavepatch_triangle_strip, wavepatch_polygon
  public :: wavepatch_pixel, wavepatch_quad, wavepatch_tetrahedron, wavepatch_voxel
  public :: wavepatch_hexahedron, wavepatch_wedge, wavepatch_pyramid, wavepatch_pentagonal_prism
  public :: wavepatch_hexagonal_prism, wavepatch_quadratic_edge, wavepatch_quadratic_triangle
  public :: wavepatch_quadratic_quad, wavepatch_quadratic_tetrahedron
  public :: wavepatch_quadratic_hexahedron, wavepatch_quadratic_wedge, wavepatch_quadratic_pyramid
  public :: wavepatch_biquadratic_quad, wavepatch_triquadratic_hexahedron
  public :: wavepatch_quadratic_linear_quad, wavepatch_quadratic_linear_wedge
  public :: wavepatch_biquadratic_quadratic_wedge, wavepatch_biquadratic_quadratic_hexahedron
  public :: wavepatch_biquadratic_triangle, wavepatch_cubic_line, wavepatch_quadratic_polygon
  public :: wavepatch_triquadratic_pyramid, wavepatch_convex_point_set, wavepatch_polyhedron
  public :: wavepatch_lagrange_curve, wavepatch_lagrange_triangle, wavepatch_lagrange_quad
  public :: wavepatch_lagrange_tetrahedron, wavepatch_lagrange_hexahedron, wavepatch_lagrange_wedge
  public :: wavepatch_lagrange_pyramid, wavepatch_bezier_curve, wavepatch_bezier_triangle
  public :: wavepatch_bezier_quad, wavepatch_bezier_tetrahedron, wavepatch_bezier_hexahedron
  public :: wavepatch_bezier_wedge, wavepatch_bezier_pyramid

  public :: wavepatch_particles, wavepatch_filter, wavepatch_where, wavepatch_magnitude
  public :: wavepatch_particle_level, wavepatch_read_particles, wavepatch_particle_count
  public :: wavepatch_get_values, wavepatch_free
end module
