! Opening unstructured meshes, and reading the cells that a query selects.
module wavepatch_read_unstructured_meshes
  use wavepatch_conditions
  use wavepatch_gfortran
  use wavepatch_inquiry
  implicit none

  type :: wavepatch_unstructured
    type(c_ptr) :: handle = c_null_ptr
  end type

  type :: wavepatch_unstructured_info
    character(:), allocatable :: name
    integer(c_int64_t) :: points = 0, cells = 0
    logical :: is_poly_data = .false.
    !> Empty if the mesh has no such ids.
    character(:), allocatable :: point_id_name, cell_id_name
    !> The first is "position".
    type(wavepatch_field_info), allocatable :: fields(:)
    type(wavepatch_attributes) :: attributes
  end type

  !> Cells that were read, with their points: each once, and in the order of the whole mesh. The
  !> members are as wavepatch_add_piece takes them. One that the mesh lacks has the size 0.
  type :: wavepatch_cells
    type(c_ptr) :: handle = c_null_ptr
    integer(c_int64_t) :: points = 0, cells = 0
    integer, allocatable :: cell_types(:)
    !> Cell i has the points `connectivity(offsets(i):offsets(i + 1) - 1)`.
    integer(c_int64_t), allocatable :: offsets(:), connectivity(:), faces(:)
    integer(c_int64_t), allocatable :: point_ids(:), cell_ids(:), point_numbers(:), cell_numbers(:)
    logical, allocatable :: ghost_points(:), ghost_cells(:)
  end type

  type, bind(c) :: c_unstructured_info
    type(c_ptr) :: name
    integer(c_int64_t) :: points, cells
    integer(c_int) :: fields
    type(c_unstructured_options) :: options
    type(c_ptr) :: attributes
    integer(c_int64_t) :: reserved(16) = 0
  end type
  type, bind(c) :: c_cell_query
    real(c_double) :: lo(3), hi(3)
    type(c_ptr) :: filters
    integer(c_int) :: filter_count
    type(c_ptr) :: fields
    integer(c_int) :: field_count, part, parts, ghost_layers
    integer(c_int64_t) :: reserved(16) = 0
  end type
  type, bind(c) :: c_integers
    integer(c_int) :: type
    type(c_ptr) :: values
    integer(c_int64_t) :: count
  end type
  type, bind(c) :: c_piece
    integer(c_int64_t) :: points
    integer(c_int) :: cell_type
    type(c_integers) :: cell_types, offsets, connectivity, faces
    integer(c_int) :: first_point
    type(c_integers) :: point_ids, cell_ids, ghost_points, ghost_cells, point_numbers, cell_numbers
    integer(c_int64_t) :: reserved(16) = 0
  end type

  interface wavepatch_open
    module procedure open_unstructured, open_unstructured_at
  end interface
  interface wavepatch_inquire
    module procedure inquire_unstructured
  end interface
  interface wavepatch_close
    module procedure close_unstructured
  end interface
  interface wavepatch_get_values
    module procedure get_cell_values
  end interface
  interface wavepatch_free
    module procedure free_cells
  end interface

  procedure(c_open_named), bind(c, name="wavepatch_unstructured_open") :: c_unstructured_open
  procedure(c_open_at), bind(c, name="wavepatch_unstructured_open_at") :: c_unstructured_open_at
  procedure(c_inquire), bind(c, name="wavepatch_unstructured_inquire") :: c_unstructured_inquire
  procedure(c_inquire), bind(c, name="wavepatch_cells_inquire") :: c_cells_inquire
  procedure(c_inquire_field_at), bind(c, name="wavepatch_unstructured_field_inquire") :: &
    c_unstructured_field_inquire
  procedure(c_release), bind(c, name="wavepatch_unstructured_close") :: c_unstructured_close
  procedure(c_release), bind(c, name="wavepatch_cells_free") :: c_cells_free

  interface
    pure integer(c_int64_t) function c_cell_count(mesh, cell_type) &
        bind(c, name="wavepatch_cell_count")
      import
      type(c_ptr), value :: mesh
      integer(c_int), value :: cell_type
    end function
    type(c_cell_query) function c_all_cells() bind(c, name="wavepatch_all_cells")
      import
    end function
    integer(c_int) function c_read_cells(mesh, query, cells) bind(c, name="wavepatch_read_cells")
      import
      type(c_ptr), value :: mesh
      type(c_cell_query), intent(in) :: query
      type(c_ptr), intent(out) :: cells
    end function
    integer(c_int) function c_get_cell_values(cells, field, values, component_dim, component) &
        bind(c, name="wavepatch_fortran_get_cell_values")
      import
      type(c_ptr), value :: cells
      character(kind=c_char), intent(in) :: field(*)
      type(*), intent(inout) :: values(..)
      integer(c_int), intent(in), optional :: component_dim, component
    end function
  end interface

contains

  subroutine open_unstructured(mesh, step, name, status)
    type(wavepatch_unstructured), intent(out) :: mesh
    type(wavepatch_step), intent(in) :: step
    character(*), intent(in) :: name
    integer, intent(out) :: status
    status = c_unstructured_open(step%handle, to_c(name), mesh%handle)
  end subroutine

  subroutine open_unstructured_at(mesh, step, index, status)
    type(wavepatch_unstructured), intent(out) :: mesh
    type(wavepatch_step), intent(in) :: step
    integer, intent(in) :: index
    integer, intent(out) :: status
    status = c_unstructured_open_at(step%handle, index - 1, mesh%handle)
  end subroutine

  subroutine inquire_unstructured(mesh, info, status)
    type(wavepatch_unstructured), intent(in) :: mesh
    type(wavepatch_unstructured_info), intent(out) :: info
    integer, intent(out) :: status
    type(c_unstructured_info), target :: found
    status = c_unstructured_inquire(mesh%handle, c_loc(found))
    if (status /= wavepatch_ok) return
    info%name = from_c(found%name)
    info%points = found%points
    info%cells = found%cells
    info%is_poly_data = found%options%is_poly_data /= 0
    info%point_id_name = from_c(found%options%point_id_name)
    info%cell_id_name = from_c(found%options%cell_id_name)
    info%attributes%handle = found%attributes
    call list_fields(c_unstructured_field_inquire, mesh%handle, found%fields, info%fields, status)
  end subroutine

  !> How many cells of that type the mesh has.
  pure integer(c_int64_t) function wavepatch_cell_count(mesh, cell_type)
    type(wavepatch_unstructured), intent(in) :: mesh
    integer, intent(in) :: cell_type
    wavepatch_cell_count = c_cell_count(mesh%handle, cell_type)
  end function

  !> Replaces `cells` with those that meet all conditions. `part` counts from 1.
  subroutine wavepatch_read_cells(mesh, cells, status, lower, upper, filters, fields, part, parts, &
                                  ghost_layers)
    type(wavepatch_unstructured), intent(in) :: mesh
    type(wavepatch_cells), intent(inout) :: cells
    integer, intent(out) :: status
    real(c_double), intent(in), optional :: lower(:), upper(:)
    type(wavepatch_filter), intent(in), optional, target :: filters(:)
    character(*), intent(in), optional :: fields(:)
    integer, intent(in), optional :: part, parts, ghost_layers
    type(c_cell_query) :: query
    type(query_lists), target :: lists
    type(c_piece), target :: piece

    call free_cells(cells)
    query = c_all_cells()
    status = wavepatch_ok
    call set_corner(query%lo, lower, status)
    call set_corner(query%hi, upper, status)
    if (present(part)) query%part = part - 1
    if (present(parts)) query%parts = parts
    if (present(ghost_layers)) query%ghost_layers = ghost_layers
    if (query%part < 0 .or. query%part >= query%parts) then
      status = c_reject(to_c("part is from 1 to parts"))
    end if
    if (present(filters)) call list_filters(filters, lists, query%filters, query%filter_count)
    if (present(fields)) call list_names(fields, lists, query%fields, query%field_count)
    if (status == wavepatch_ok) status = c_read_cells(mesh%handle, query, cells%handle)
    if (status == wavepatch_ok) status = c_cells_inquire(cells%handle, c_loc(piece))
    if (status == wavepatch_ok) call copy_piece(piece, cells)
  end subroutine

  subroutine copy_piece(piece, cells)
    type(c_piece), intent(in) :: piece
    type(wavepatch_cells), intent(inout) :: cells
    cells%points = piece%points
    cells%cells = piece%cell_types%count
    cells%cell_types = bytes_of(piece%cell_types)
    cells%ghost_points = bytes_of(piece%ghost_points) /= 0
    cells%ghost_cells = bytes_of(piece%ghost_cells) /= 0
    call copy_integers(piece%offsets, 1, cells%offsets)
    call copy_integers(piece%connectivity, 1, cells%connectivity)
    call copy_integers(piece%faces, 0, cells%faces)
    call count_from_one(cells%faces)
    call copy_integers(piece%point_ids, 0, cells%point_ids)
    call copy_integers(piece%cell_ids, 0, cells%cell_ids)
    call copy_integers(piece%point_numbers, 1, cells%point_numbers)
    call copy_integers(piece%cell_numbers, 1, cells%cell_numbers)
  end subroutine

  function bytes_of(given) result(bytes)
    type(c_integers), intent(in) :: given
    integer(c_int8_t), allocatable :: bytes(:)
    integer(c_int8_t), pointer :: found(:)
    allocate (bytes(given%count))
    if (given%count == 0) return
    call c_f_pointer(given%values, found, [given%count])
    bytes(:) = found
  end function

  subroutine copy_integers(given, added, integers)
    type(c_integers), intent(in) :: given
    integer, intent(in) :: added
    integer(c_int64_t), allocatable, intent(out) :: integers(:)
    integer(c_int64_t), pointer :: found(:)
    allocate (integers(given%count))
    if (given%count == 0) return
    call c_f_pointer(given%values, found, [given%count])
    integers(:) = found + added
  end subroutine

  !> The counts among the faces stay as they are.
  subroutine count_from_one(faces)
    integer(c_int64_t), intent(inout) :: faces(:)
    integer(c_int64_t) :: at, face, count
    at = 1
    do while (at <= size(faces, kind=c_int64_t))
      count = faces(at)
      at = at + 1
      do face = 1, count
        faces(at + 1:at + faces(at)) = faces(at + 1:at + faces(at)) + 1
        at = at + faces(at) + 1
      end do
    end do
  end subroutine

  !> Copies a field of the points or cells that were read to the start of `values`.
  subroutine get_cell_values(cells, field, values, status, component_dim, component)
    type(wavepatch_cells), intent(in) :: cells
    character(*), intent(in) :: field
    type(*), contiguous, intent(inout) :: values(..)
    integer, intent(out) :: status
    integer, intent(in), optional :: component_dim, component
#ifdef __GFORTRAN__
    call wavepatch_gfortran_set_span(values)
#endif
    status = c_get_cell_values(cells%handle, to_c(field), values, component_dim, component)
  end subroutine

  subroutine close_unstructured(mesh)
    type(wavepatch_unstructured), intent(inout) :: mesh
    call c_unstructured_close(mesh%handle)
    mesh%handle = c_null_ptr
  end subroutine

  subroutine free_cells(cells)
    type(wavepatch_cells), intent(inout) :: cells
    call c_cells_free(cells%handle)
    cells = wavepatch_cells()
  end subroutine

end module
