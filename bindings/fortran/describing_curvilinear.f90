! Describing curvilinear meshes. As for grids, the collective call reports the first failure.
module wavepatch_describing_curvilinear
  use wavepatch_write_interfaces
  use wavepatch_read_interfaces, only: c_open_named
  use wavepatch_describing, only: set
  implicit none

  type :: wavepatch_output_curvilinear
    type(c_ptr) :: handle = c_null_ptr
    type(c_ptr), private :: output = c_null_ptr
  end type

  interface wavepatch_set_attribute
    module procedure set_curvilinear_attribute
  end interface

  procedure(c_open_named), bind(c, name="wavepatch_add_curvilinear") :: c_add_curvilinear
  procedure(c_set), bind(c, name="wavepatch_set_curvilinear_attribute") :: &
    c_set_curvilinear_attribute
  interface
    integer(c_int) function c_add_block(mesh, name, points, block) &
        bind(c, name="wavepatch_add_block")
      import
      type(c_ptr), value :: mesh
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), intent(in) :: points(3)
      type(c_ptr), intent(out) :: block
    end function
  end interface

contains

  subroutine wavepatch_add_curvilinear(output, mesh, name)
    type(wavepatch_output), intent(in) :: output
    type(wavepatch_output_curvilinear), intent(out) :: mesh
    character(*), intent(in), optional :: name
    integer :: remembered
    remembered = c_add_curvilinear(output%handle, to_c(name), mesh%handle)
    mesh%output = output%handle
  end subroutine

  !> `points` has 2 or 3 entries. The block takes fields as a grid does, and needs one named
  !> "position", with 2 or 3 real components.
  subroutine wavepatch_add_block(mesh, block, points, name)
    type(wavepatch_output_curvilinear), intent(in) :: mesh
    type(wavepatch_output_grid), intent(out) :: block
    integer, intent(in) :: points(:)
    character(*), intent(in), optional :: name
    integer(c_int64_t) :: sizes(3)
    integer :: remembered
    if (size(points) < 2 .or. size(points) > 3 .or. any(points < 1)) then
      call c_reject_output(mesh%output, to_c("a block's points has 2 or 3 entries, of 1 or more"))
      return
    end if
    sizes = 0
    sizes(:size(points)) = points
    remembered = c_add_block(mesh%handle, to_c(name), sizes, block%handle)
  end subroutine

  subroutine set_curvilinear_attribute(mesh, name, value)
    type(wavepatch_output_curvilinear), intent(in) :: mesh
    character(*), intent(in) :: name
    class(*), intent(in) :: value
    call set(c_set_curvilinear_attribute, mesh%handle, name, value)
  end subroutine

end module
