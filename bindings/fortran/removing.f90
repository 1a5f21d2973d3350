! Removing steps. One process does it, while no writer has the dataset open.
module wavepatch_removing
  use wavepatch_values
  implicit none

  !> `steps` are step numbers, as integers of 32 or 64 bits.
  interface wavepatch_remove_steps
    module procedure remove_long, remove_short
  end interface

  interface
    integer(c_int) function c_remove_steps(path, steps, count, freed_bytes) &
        bind(c, name="wavepatch_remove_steps")
      import
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int64_t), intent(in) :: steps(*)
      integer(c_int64_t), value :: count
      integer(c_int64_t), intent(out), optional :: freed_bytes
    end function
  end interface

contains

  subroutine remove_long(path, steps, status, freed_bytes)
    character(*), intent(in) :: path
    integer(c_int64_t), intent(in) :: steps(:)
    integer, intent(out) :: status
    integer(c_int64_t), intent(out), optional :: freed_bytes
    status = c_remove_steps(to_c(path), steps, size(steps, kind=c_int64_t), freed_bytes)
  end subroutine

  subroutine remove_short(path, steps, status, freed_bytes)
    character(*), intent(in) :: path
    integer(c_int32_t), intent(in) :: steps(:)
    integer, intent(out) :: status
    integer(c_int64_t), intent(out), optional :: freed_bytes
    call remove_long(path, int(steps, c_int64_t), status, freed_bytes)
  end subroutine

end module
