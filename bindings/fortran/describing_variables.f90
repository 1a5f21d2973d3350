! Describing variables. As for grids, the collective call reports the first failure.
module wavepatch_describing_variables
  use wavepatch_write_interfaces
  implicit none

  interface
    subroutine c_add_variable(output, name, values, first, total, field) &
        bind(c, name="wavepatch_fortran_add_variable")
      import
      type(c_ptr), value :: output
      character(kind=c_char), intent(in) :: name(*)
      type(*), intent(in) :: values(..)
      integer(c_int), intent(in), optional :: first, total
      type(c_ptr), intent(inout) :: field
    end subroutine
  end interface

contains

  !> A number or an array that is on no mesh. It is copied. One rank may give it, or every rank the
  !> same. Or each gives a part of the last dimension, which starts at `first` of `total`.
  subroutine wavepatch_add_variable(output, name, values, first, total, field)
    type(wavepatch_output), intent(in) :: output
    character(*), intent(in) :: name
    type(*), contiguous, intent(in) :: values(..)
    integer, intent(in), optional :: first, total
    type(wavepatch_output_field), intent(out), optional :: field
    type(c_ptr) :: handle
    handle = c_null_ptr
    call c_add_variable(output%handle, to_c(name), values, first, total, handle)
    if (present(field)) field%handle = handle
  end subroutine

end module
