! add_arrays.F90 includes this for each ELEMENT type.
module MODULE_NAME
  use wavepatch_array_interfaces
  implicit none
  private
  public :: wavepatch_add_box, wavepatch_add_member_box
  public :: wavepatch_add_array, wavepatch_add_member_array

  !> The first element of `samples` that is no ghost has the indices `first`. A box of an AMR
  !> mesh needs its `refinement`.
  interface wavepatch_add_box
    module procedure add_box
  end interface
  !> The values of the next particles, points or cells.
  interface wavepatch_add_array
    module procedure add_array
  end interface
  !> The same for a pointer variable, which may point to a member of a derived type.
  interface wavepatch_add_member_box
    module procedure add_member_box
  end interface
  interface wavepatch_add_member_array
    module procedure add_member_array
  end interface

contains

  subroutine add_box(field, samples, first, ghosts, component_dim, component, refinement)
    type(wavepatch_output_field), intent(in) :: field
    ELEMENT, pointer, asynchronous, intent(in) :: samples(..)
    integer, intent(in), optional :: first(:), ghosts(:), component_dim, component, refinement
    logical(c_bool) :: trusted
    trusted = IS_TRUSTED(samples)
    call c_add_box(field%handle, samples, trusted, first, ghosts, component_dim, component, &
                   refinement)
  end subroutine

  subroutine add_member_box(field, samples, first, ghosts, component_dim, component, refinement)
    type(wavepatch_output_field), intent(in) :: field
    ELEMENT, pointer :: samples(..)
    integer, intent(in), optional :: first(:), ghosts(:), component_dim, component, refinement
    call c_add_box(field%handle, samples, .true._c_bool, first, ghosts, component_dim, component, &
                   refinement)
  end subroutine

  subroutine add_array(field, values, component_dim, component)
    type(wavepatch_output_field), intent(in) :: field
    ELEMENT, pointer, asynchronous, intent(in) :: values(..)
    integer, intent(in), optional :: component_dim, component
    logical(c_bool) :: trusted
    trusted = IS_TRUSTED(values)
    call c_add_array(field%handle, values, trusted, component_dim, component)
  end subroutine

  subroutine add_member_array(field, values, component_dim, component)
    type(wavepatch_output_field), intent(in) :: field
    ELEMENT, pointer :: values(..)
    integer, intent(in), optional :: component_dim, component
    call c_add_array(field%handle, values, .true._c_bool, component_dim, component)
  end subroutine

end module
#undef MODULE_NAME
#undef ELEMENT
