module checks
  use, intrinsic :: iso_fortran_env
  use mpi_f08
  use wavepatch
  implicit none

  integer :: rank, ranks, status

contains

  subroutine check(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (holds) return
    write (error_unit, *) "rank", rank, what, "; the last message: ", wavepatch_message()
    call MPI_Abort(MPI_COMM_WORLD, 1)
  end subroutine

  subroutine ok()
    call check(status == wavepatch_ok, "a call failed")
  end subroutine

  subroutine refused(words)
    character(*), intent(in) :: words
    call check(status /= wavepatch_ok, "no failure with "//words)
    call check(index(wavepatch_message(), words) > 0, "no message with "//words)
  end subroutine

  !> This rank's share of 1 to n.
  subroutine share(n, first, last)
    integer, intent(in) :: n
    integer, intent(out) :: first, last
    first = n*rank/ranks + 1
    last = n*(rank + 1)/ranks
  end subroutine

  !> Each sample holds its indices, as C counts them.
  function labels(nx, ny, nz)
    integer, intent(in) :: nx, ny, nz
    real :: labels(nx, ny, nz)
    integer :: i, j, k
    do concurrent(i=1:nx, j=1:ny, k=1:nz)
      labels(i, j, k) = real((i - 1) + 100*(j - 1) + 10000*(k - 1))
    end do
  end function

  subroutine write_dataset(path, output)
    character(*), intent(in) :: path
    type(wavepatch_output), intent(inout) :: output
    type(wavepatch_writer) :: writer
    call wavepatch_open(writer, MPI_COMM_WORLD, path, status); call ok()
    call wavepatch_write(writer, output, status); call ok()
    call wavepatch_close(writer)
    call wavepatch_free(output)
  end subroutine

  subroutine open_last_step(step, path)
    type(wavepatch_step), intent(out) :: step
    character(*), intent(in) :: path
    type(wavepatch_dataset) :: dataset
    call wavepatch_open(dataset, path, status); call ok()
    call wavepatch_open(step, dataset, status); call ok()
    call wavepatch_close(dataset)
  end subroutine

  !> Closes what `field` was before.
  subroutine reopen(field, path, name)
    type(wavepatch_field), intent(inout) :: field
    character(*), intent(in) :: path, name
    type(wavepatch_step) :: step
    call wavepatch_close(field)
    call open_last_step(step, path)
    call wavepatch_open(field, step, name, status); call ok()
    call wavepatch_close(step)
  end subroutine

end module
