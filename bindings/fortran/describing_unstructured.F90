! Describing unstructured meshes. As for grids, the collective call reports the first failure.
module wavepatch_describing_unstructured
  use wavepatch_gfortran
  use wavepatch_write_interfaces
  use wavepatch_describing, only: given_or, set
  implicit none

  type :: wavepatch_output_unstructured
    type(c_ptr) :: handle = c_null_ptr
    type(c_ptr), private :: output = c_null_ptr
  end type

  interface wavepatch_set_attribute
    module procedure set_unstructured_attribute
  end interface
  interface wavepatch_add_field
    module procedure add_unstructured_field
  end interface

  procedure(c_set), bind(c, name="wavepatch_set_unstructured_attribute") :: &
    c_set_unstructured_attribute
  interface
    integer(c_int) function c_add_unstructured(output, name, options, mesh) &
        bind(c, name="wavepatch_add_unstructured")
      import
      type(c_ptr), value :: output
      character(kind=c_char), intent(in) :: name(*)
      type(c_unstructured_options), intent(in) :: options
      type(c_ptr), intent(out) :: mesh
    end function
    integer(c_int) function c_add_unstructured_field(mesh, name, type, components, centering, &
                                                     field) &
        bind(c, name="wavepatch_add_unstructured_field")
      import
      type(c_ptr), value :: mesh
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: type, components, centering
      type(c_ptr), intent(out) :: field
    end function
    integer(c_int) function c_add_piece(mesh, points, cell_type) &
        bind(c, name="wavepatch_fortran_add_piece")
      import
      type(c_ptr), value :: mesh
      integer(c_int64_t), value :: points
      integer(c_int), value :: cell_type
    end function
    subroutine c_set_piece_array(mesh, name, array) &
        bind(c, name="wavepatch_fortran_set_piece_array")
      import
      type(c_ptr), value :: mesh
      character(kind=c_char), intent(in) :: name(*)
      type(*), intent(in) :: array(..)
    end subroutine
  end interface

contains

  !> The mesh needs a field "position", with 2 or 3 real components. The other arguments say how
  !> VTK gets it.
  subroutine wavepatch_add_unstructured(output, mesh, name, is_poly_data, point_id_name, &
                                        cell_id_name)
    type(wavepatch_output), intent(in) :: output
    type(wavepatch_output_unstructured), intent(out) :: mesh
    character(*), intent(in), optional :: name, point_id_name, cell_id_name
    logical, intent(in), optional :: is_poly_data
    character(:, c_char), allocatable, target :: of_points, of_cells
    type(c_unstructured_options) :: options
    integer :: remembered
    of_points = to_c(point_id_name)
    of_cells = to_c(cell_id_name)
    if (present(point_id_name)) options%point_id_name = c_loc(of_points)
    if (present(cell_id_name)) options%cell_id_name = c_loc(of_cells)
    if (present(is_poly_data)) options%is_poly_data = merge(1, 0, is_poly_data)
    remembered = c_add_unstructured(output%handle, to_c(name), options, mesh%handle)
    mesh%output = output%handle
  end subroutine

  !> So many points, and the cells between them. `connectivity` is a list, or has a column for each
  !> cell. It and `faces` count the piece's points from 1. Integers are of any kind, and the arrays
  !> are copied.
  subroutine wavepatch_add_piece(mesh, points, connectivity, cell_type, cell_types, offsets, &
                                 faces, point_ids, cell_ids, ghost_points, ghost_cells, &
                                 point_numbers, cell_numbers)
    type(wavepatch_output_unstructured), intent(in) :: mesh
    class(*), intent(in) :: points
    type(*), contiguous, intent(in) :: connectivity(..)
    integer, intent(in), optional :: cell_type
    type(*), contiguous, intent(in), optional :: cell_types(..), offsets(..), faces(..)
    type(*), contiguous, intent(in), optional :: point_ids(..), cell_ids(..)
    logical, intent(in), optional :: ghost_points(:), ghost_cells(:)
    type(*), contiguous, intent(in), optional :: point_numbers(..), cell_numbers(..)
    type(c_value) :: count
    count = to_number(points)
    if (count%kind /= kind_integer .or. (present(cell_type) .eqv. present(cell_types))) then
      call c_reject_output(mesh%output, to_c("a piece needs an integer for points, and either "// &
                                             "cell_type or cell_types"))
      return
    end if
    if (c_add_piece(mesh%handle, count%integer, given_or(cell_type, 0)) /= wavepatch_ok) return
    if (present(cell_types)) call set_array("cell_types", cell_types)
    if (present(offsets)) call set_array("offsets", offsets)
    call set_array("connectivity", connectivity)
    if (present(faces)) call set_array("faces", faces)
    if (present(point_ids)) call set_array("point_ids", point_ids)
    if (present(cell_ids)) call set_array("cell_ids", cell_ids)
    if (present(ghost_points)) call set_flags("ghost_points", ghost_points)
    if (present(ghost_cells)) call set_flags("ghost_cells", ghost_cells)
    if (present(point_numbers)) call set_array("point_numbers", point_numbers)
    if (present(cell_numbers)) call set_array("cell_numbers", cell_numbers)

  contains

    subroutine set_array(name, array)
      character(*), intent(in) :: name
      type(*), intent(in) :: array(..)
#ifdef __GFORTRAN__
      call wavepatch_gfortran_set_span(array)
#endif
      call c_set_piece_array(mesh%handle, to_c(name), array)
    end subroutine

    subroutine set_flags(name, flags)
      character(*), intent(in) :: name
      logical, intent(in) :: flags(:)
      integer(c_int8_t), allocatable :: numbers(:)
      allocate (numbers(size(flags)))
      numbers(:) = merge(1_c_int8_t, 0_c_int8_t, flags)
      call set_array(name, numbers)
    end subroutine

  end subroutine

  !> wavepatch_add_array gives it a value for every point or cell of this rank's pieces.
  subroutine add_unstructured_field(mesh, field, name, type, components, centering)
    type(wavepatch_output_unstructured), intent(in) :: mesh
    type(wavepatch_output_field), intent(out) :: field
    character(*), intent(in) :: name
    integer, intent(in) :: type
    integer, intent(in), optional :: components, centering
    integer :: remembered
    remembered = c_add_unstructured_field(mesh%handle, to_c(name), type, given_or(components, 1), &
                                          given_or(centering, wavepatch_point), field%handle)
  end subroutine

  subroutine set_unstructured_attribute(mesh, name, value)
    type(wavepatch_output_unstructured), intent(in) :: mesh
    character(*), intent(in) :: name
    class(*), intent(in) :: value
    call set(c_set_unstructured_attribute, mesh%handle, name, value)
  end subroutine

end module
