! Opening AMR meshes and their fields, and reading their boxes.
module wavepatch_read_amr_meshes
  use wavepatch_gfortran
  use wavepatch_inquiry
  implicit none

  type :: wavepatch_amr
    type(c_ptr) :: handle = c_null_ptr
  end type
  type :: wavepatch_amr_field
    type(c_ptr) :: handle = c_null_ptr
  end type

  type :: wavepatch_amr_info
    character(:), allocatable :: name
    integer :: dimensions = 0, refinements = 0, fields = 0
    !> The first cell of refinement 0, and how many there are.
    integer :: first(3) = 0, cells(3) = 0
    real(c_double) :: origin(3) = 0, spacing(3) = 0
    !> By axis, for the refinements from 1 on.
    integer, allocatable :: ratios(:, :)
    type(wavepatch_attributes) :: attributes
  end type

  type, bind(c) :: c_amr_info
    type(c_ptr) :: name
    type(c_amr_geometry) :: geometry
    integer(c_int) :: fields
    type(c_ptr) :: attributes
    integer(c_int64_t) :: reserved(16) = 0
  end type

  interface wavepatch_open
    module procedure open_amr, open_amr_at, open_amr_field, open_amr_field_at
  end interface
  interface wavepatch_inquire
    module procedure inquire_amr, inquire_amr_field
  end interface
  interface wavepatch_close
    module procedure close_amr, close_amr_field
  end interface

  procedure(c_open_named), bind(c, name="wavepatch_amr_open") :: c_amr_open
  procedure(c_open_named), bind(c, name="wavepatch_amr_field_open") :: c_amr_field_open
  procedure(c_open_at), bind(c, name="wavepatch_amr_open_at") :: c_amr_open_at
  procedure(c_open_at), bind(c, name="wavepatch_amr_field_open_at") :: c_amr_field_open_at
  procedure(c_inquire), bind(c, name="wavepatch_amr_inquire") :: c_amr_inquire
  procedure(c_inquire), bind(c, name="wavepatch_amr_field_inquire") :: c_amr_field_inquire
  procedure(c_release), bind(c, name="wavepatch_amr_close") :: c_amr_close
  procedure(c_release), bind(c, name="wavepatch_amr_field_close") :: c_amr_field_close

  interface
    integer(c_int) function c_amr_boxes(mesh, refinement, part, parts, capacity, boxes, count) &
        bind(c, name="wavepatch_amr_boxes")
      import
      type(c_ptr), value :: mesh
      integer(c_int), value :: refinement, part, parts
      integer(c_int64_t), value :: capacity
      type(c_box), intent(inout), optional :: boxes(*)
      integer(c_int64_t), intent(out) :: count
    end function
    integer(c_int) function c_read_amr(field, refinement, samples, first, ghosts, component_dim, &
                                       component) bind(c, name="wavepatch_fortran_read_amr")
      import
      type(c_ptr), value :: field
      integer(c_int), value :: refinement
      type(*), intent(inout) :: samples(..)
      integer(c_int), intent(in), optional :: first(:), ghosts(:), component_dim, component
    end function
  end interface

contains

  subroutine open_amr(mesh, step, name, status)
    type(wavepatch_amr), intent(out) :: mesh
    type(wavepatch_step), intent(in) :: step
    character(*), intent(in) :: name
    integer, intent(out) :: status
    status = c_amr_open(step%handle, to_c(name), mesh%handle)
  end subroutine

  subroutine open_amr_at(mesh, step, index, status)
    type(wavepatch_amr), intent(out) :: mesh
    type(wavepatch_step), intent(in) :: step
    integer, intent(in) :: index
    integer, intent(out) :: status
    status = c_amr_open_at(step%handle, index - 1, mesh%handle)
  end subroutine

  subroutine open_amr_field(field, mesh, name, status)
    type(wavepatch_amr_field), intent(out) :: field
    type(wavepatch_amr), intent(in) :: mesh
    character(*), intent(in) :: name
    integer, intent(out) :: status
    status = c_amr_field_open(mesh%handle, to_c(name), field%handle)
  end subroutine

  subroutine open_amr_field_at(field, mesh, index, status)
    type(wavepatch_amr_field), intent(out) :: field
    type(wavepatch_amr), intent(in) :: mesh
    integer, intent(in) :: index
    integer, intent(out) :: status
    status = c_amr_field_open_at(mesh%handle, index - 1, field%handle)
  end subroutine

  subroutine inquire_amr(mesh, info, status)
    type(wavepatch_amr), intent(in) :: mesh
    type(wavepatch_amr_info), intent(out) :: info
    integer, intent(out) :: status
    type(c_amr_info), target :: found
    integer(c_int64_t), pointer :: ratios(:, :)
    status = c_amr_inquire(mesh%handle, c_loc(found))
    if (status /= wavepatch_ok) return
    info%name = from_c(found%name)
    info%dimensions = found%geometry%dimensions
    info%refinements = found%geometry%refinements
    info%fields = found%fields
    info%first = int(found%geometry%domain%lo) + 1
    info%cells = int(found%geometry%domain%hi - found%geometry%domain%lo)
    info%origin = found%geometry%origin
    info%spacing = found%geometry%spacing
    info%attributes%handle = found%attributes
    allocate (info%ratios(info%dimensions, info%refinements - 1))
    if (info%refinements == 1) return
    call c_f_pointer(found%geometry%ratios, ratios, [3, info%refinements - 1])
    info%ratios = int(ratios(:info%dimensions, :))
  end subroutine

  subroutine inquire_amr_field(field, info, status)
    type(wavepatch_amr_field), intent(in) :: field
    type(wavepatch_field_info), intent(out) :: info
    integer, intent(out) :: status
    type(c_field_info), target :: found
    status = c_amr_field_inquire(field%handle, c_loc(found))
    if (status == wavepatch_ok) call copy_field_info(found, info)
  end subroutine

  !> The first and the last cell of each box, as (axis, box). With `part`, which counts from 1,
  !> those of one of `parts` shares.
  subroutine wavepatch_amr_boxes(mesh, refinement, first, last, status, part, parts)
    type(wavepatch_amr), intent(in) :: mesh
    integer, intent(in) :: refinement
    integer, allocatable, intent(out) :: first(:, :), last(:, :)
    integer, intent(out) :: status
    integer, intent(in), optional :: part, parts
    type(wavepatch_amr_info) :: info
    type(c_box), allocatable :: boxes(:)
    integer(c_int64_t) :: count
    integer :: own, shares, i
    own = 0
    shares = 1
    if (present(part)) own = part - 1
    if (present(parts)) shares = parts
    call inquire_amr(mesh, info, status)
    if (status /= wavepatch_ok) return
    status = c_amr_boxes(mesh%handle, refinement, own, shares, 0_c_int64_t, count=count)
    if (status /= wavepatch_ok) return
    allocate (boxes(count), first(info%dimensions, count), last(info%dimensions, count))
    status = c_amr_boxes(mesh%handle, refinement, own, shares, size(boxes, kind=c_int64_t), boxes, &
                         count)
    do i = 1, size(boxes)
      first(:, i) = int(boxes(i)%lo(:info%dimensions)) + 1
      last(:, i) = int(boxes(i)%hi(:info%dimensions))
    end do
  end subroutine

  !> Fills `samples`, whose first element that is no ghost has the refinement's indices `first`.
  !> Ghost layers are read as far as the domain reaches, from coarser cells where there is no box.
  subroutine wavepatch_read_amr(field, refinement, samples, status, first, ghosts, component_dim, &
                                component)
    type(wavepatch_amr_field), intent(in) :: field
    integer, intent(in) :: refinement
    type(*), contiguous, intent(inout) :: samples(..)
    integer, intent(out) :: status
    integer, intent(in), optional :: first(:), ghosts(:), component_dim, component
#ifdef __GFORTRAN__
    call wavepatch_gfortran_set_span(samples)
#endif
    status = c_read_amr(field%handle, refinement, samples, first, ghosts, component_dim, component)
  end subroutine

  subroutine close_amr(mesh)
    type(wavepatch_amr), intent(inout) :: mesh
    call c_amr_close(mesh%handle)
    mesh%handle = c_null_ptr
  end subroutine

  subroutine close_amr_field(field)
    type(wavepatch_amr_field), intent(inout) :: field
    call c_amr_field_close(field%handle)
    field%handle = c_null_ptr
  end subroutine

end module
