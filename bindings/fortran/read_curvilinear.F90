! Opening curvilinear meshes and their blocks, and reading their samples.
module wavepatch_read_curvilinear_meshes
  use wavepatch_conditions, only: set_corner
  use wavepatch_gfortran
  use wavepatch_inquiry
  implicit none

  type :: wavepatch_curvilinear
    type(c_ptr) :: handle = c_null_ptr
  end type
  !> Level k has every 2**k-th point along each axis, and also the last one.
  type :: wavepatch_block
    type(c_ptr) :: handle = c_null_ptr
  end type

  type :: wavepatch_curvilinear_info
    character(:), allocatable :: name
    integer :: blocks = 0, max_level = 0
    type(wavepatch_attributes) :: attributes
  end type

  type :: wavepatch_block_info
    character(:), allocatable :: name
    integer :: points(3) = 0, dimensions = 0, max_level = 0
    !> The first is "position".
    type(wavepatch_field_info), allocatable :: fields(:)
  end type

  type, bind(c) :: c_curvilinear_info
    type(c_ptr) :: name
    integer(c_int) :: blocks, max_level
    type(c_ptr) :: attributes
    integer(c_int64_t) :: reserved(16) = 0
  end type
  type, bind(c) :: c_block_info
    type(c_ptr) :: name
    integer(c_int64_t) :: points(3)
    integer(c_int) :: dimensions, fields, max_level
    integer(c_int64_t) :: reserved(16) = 0
  end type

  interface wavepatch_open
    module procedure open_curvilinear, open_curvilinear_at, open_block, open_block_at
  end interface
  interface wavepatch_inquire
    module procedure inquire_curvilinear, inquire_block
  end interface
  interface wavepatch_close
    module procedure close_curvilinear, close_block
  end interface

  ! Each is called in one place only, since gfortran 12 otherwise loses its value attributes.
  procedure(c_open_named), bind(c, name="wavepatch_curvilinear_open") :: c_curvilinear_open
  procedure(c_open_named), bind(c, name="wavepatch_block_open") :: c_block_open
  procedure(c_open_at), bind(c, name="wavepatch_curvilinear_open_at") :: c_curvilinear_open_at
  procedure(c_open_at), bind(c, name="wavepatch_block_open_at") :: c_block_open_at
  procedure(c_inquire), bind(c, name="wavepatch_curvilinear_inquire") :: c_curvilinear_inquire
  procedure(c_inquire), bind(c, name="wavepatch_block_inquire") :: c_block_inquire
  procedure(c_inquire_field_at), bind(c, name="wavepatch_block_field_inquire") :: &
    c_block_field_inquire
  procedure(c_release), bind(c, name="wavepatch_curvilinear_close") :: c_curvilinear_close
  procedure(c_release), bind(c, name="wavepatch_block_close") :: c_block_close

  interface
    integer(c_int) function c_block_extent(block, centering, level, extent) &
        bind(c, name="wavepatch_block_extent")
      import
      type(c_ptr), value :: block
      integer(c_int), value :: centering, level
      type(c_box), intent(inout) :: extent
    end function
    integer(c_int) function c_block_boxes_meeting(block, lo, hi, capacity, boxes, count) &
        bind(c, name="wavepatch_block_boxes_meeting")
      import
      type(c_ptr), value :: block
      real(c_double), intent(in) :: lo(3), hi(3)
      integer(c_int64_t), value :: capacity
      type(c_box), intent(inout), optional :: boxes(*)
      integer(c_int64_t), intent(out) :: count
    end function
    integer(c_int) function c_read_block(block, field, samples, first, ghosts, level, &
                                         component_dim, component) &
        bind(c, name="wavepatch_fortran_read_block")
      import
      type(c_ptr), value :: block
      character(kind=c_char), intent(in) :: field(*)
      type(*), intent(inout) :: samples(..)
      integer(c_int), intent(in), optional :: first(:), ghosts(:), level, component_dim, component
    end function
  end interface

contains

  subroutine open_curvilinear(mesh, step, name, status)
    type(wavepatch_curvilinear), intent(out) :: mesh
    type(wavepatch_step), intent(in) :: step
    character(*), intent(in) :: name
    integer, intent(out) :: status
    status = c_curvilinear_open(step%handle, to_c(name), mesh%handle)
  end subroutine

  subroutine open_curvilinear_at(mesh, step, index, status)
    type(wavepatch_curvilinear), intent(out) :: mesh
    type(wavepatch_step), intent(in) :: step
    integer, intent(in) :: index
    integer, intent(out) :: status
    status = c_curvilinear_open_at(step%handle, index - 1, mesh%handle)
  end subroutine

  subroutine open_block(block, mesh, name, status)
    type(wavepatch_block), intent(out) :: block
    type(wavepatch_curvilinear), intent(in) :: mesh
    character(*), intent(in) :: name
    integer, intent(out) :: status
    status = c_block_open(mesh%handle, to_c(name), block%handle)
  end subroutine

  subroutine open_block_at(block, mesh, index, status)
    type(wavepatch_block), intent(out) :: block
    type(wavepatch_curvilinear), intent(in) :: mesh
    integer, intent(in) :: index
    integer, intent(out) :: status
    status = c_block_open_at(mesh%handle, index - 1, block%handle)
  end subroutine

  subroutine inquire_curvilinear(mesh, info, status)
    type(wavepatch_curvilinear), intent(in) :: mesh
    type(wavepatch_curvilinear_info), intent(out) :: info
    integer, intent(out) :: status
    type(c_curvilinear_info), target :: found
    status = c_curvilinear_inquire(mesh%handle, c_loc(found))
    if (status /= wavepatch_ok) return
    info%name = from_c(found%name)
    info%blocks = found%blocks
    info%max_level = found%max_level
    info%attributes%handle = found%attributes
  end subroutine

  subroutine inquire_block(block, info, status)
    type(wavepatch_block), intent(in) :: block
    type(wavepatch_block_info), intent(out) :: info
    integer, intent(out) :: status
    type(c_block_info), target :: found
    status = c_block_inquire(block%handle, c_loc(found))
    if (status /= wavepatch_ok) return
    info%name = from_c(found%name)
    info%points = int(found%points)
    info%dimensions = found%dimensions
    info%max_level = found%max_level
    call list_fields(c_block_field_inquire, block%handle, found%fields, info%fields, status)
  end subroutine

  !> How many points or cells a level has along each axis.
  subroutine wavepatch_block_samples(block, centering, level, samples, status)
    type(wavepatch_block), intent(in) :: block
    integer, intent(in) :: centering, level
    integer, intent(out) :: samples(3), status
    type(c_box) :: extent
    extent%hi = 0
    status = c_block_extent(block%handle, centering, level, extent)
    samples = int(extent%hi)
  end subroutine

  !> Fills `samples`, whose first element that is no ghost has the level's indices `first`.
  !> Ghost layers are read as far as the block reaches.
  subroutine wavepatch_read_block(block, field, samples, status, first, ghosts, level, &
                                  component_dim, component)
    type(wavepatch_block), intent(in) :: block
    character(*), intent(in) :: field
    type(*), contiguous, intent(inout) :: samples(..)
    integer, intent(out) :: status
    integer, intent(in), optional :: first(:), ghosts(:), level, component_dim, component
#ifdef __GFORTRAN__
    call wavepatch_gfortran_set_span(samples)
#endif
    status = c_read_block(block%handle, to_c(field), samples, first, ghosts, level, component_dim, &
                          component)
  end subroutine

  !> The first and the last point of each box, as (axis, box). The boxes hold every cell that may
  !> meet the world's box from `lower` to `upper`.
  subroutine wavepatch_block_boxes_meeting(block, lower, upper, first, last, status)
    type(wavepatch_block), intent(in) :: block
    real(c_double), intent(in) :: lower(:), upper(:)
    integer, allocatable, intent(out) :: first(:, :), last(:, :)
    integer, intent(out) :: status
    type(wavepatch_block_info) :: info
    type(c_box), allocatable :: boxes(:)
    real(c_double) :: lo(3), hi(3)
    integer(c_int64_t) :: count
    integer :: i
    lo = -huge(lo)
    hi = huge(hi)
    call inquire_block(block, info, status)
    call set_corner(lo, lower, status)
    call set_corner(hi, upper, status)
    if (status /= wavepatch_ok) return
    status = c_block_boxes_meeting(block%handle, lo, hi, 0_c_int64_t, count=count)
    if (status /= wavepatch_ok) return
    allocate (boxes(count), first(info%dimensions, count), last(info%dimensions, count))
    status = c_block_boxes_meeting(block%handle, lo, hi, size(boxes, kind=c_int64_t), boxes, count)
    do i = 1, size(boxes)
      first(:, i) = int(boxes(i)%lo(:info%dimensions)) + 1
      last(:, i) = int(boxes(i)%hi(:info%dimensions))
    end do
  end subroutine

  subroutine close_curvilinear(mesh)
    type(wavepatch_curvilinear), intent(inout) :: mesh
    call c_curvilinear_close(mesh%handle)
    mesh%handle = c_null_ptr
  end subroutine

  subroutine close_block(block)
    type(wavepatch_block), intent(inout) :: block
    call c_block_close(block%handle)
    block%handle = c_null_ptr
  end subroutine

end module
