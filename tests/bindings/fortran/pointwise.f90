module pointwise
  use checks
  implicit none

contains

  subroutine many_decades()
    real(real64), target :: density(60, 1)
    real(real64) :: found(60, 1)
    integer :: i
    type(wavepatch_writer) :: writer
    type(wavepatch_output) :: output
    type(wavepatch_output_grid) :: grid
    type(wavepatch_output_field) :: written
    type(wavepatch_field) :: field
    type(wavepatch_field_info) :: info
    density(:, 1) = [(1d-30*(-3.7d0)**i, i=0, 59)]
    call wavepatch_open(writer, MPI_COMM_WORLD, "pointwise.wvp", status); call ok()
    call wavepatch_begin_step(output, 0)
    call wavepatch_add_grid(output, grid, [60, 1])
    call wavepatch_add_field(grid, written, "rho", wavepatch_float64)
    call wavepatch_set_option(written, "pointwise-tolerance", 1d-2)
    if (rank == 0) call wavepatch_add_box(written, density)
    call wavepatch_write(writer, output, status); call ok()
    call wavepatch_free(output)
    call wavepatch_close(writer)

    call reopen(field, "pointwise.wvp", "rho")
    call wavepatch_inquire(field, info, status); call ok()
    call check(info%pointwise_tolerance == 1d-2, "the pointwise tolerance")
    call wavepatch_read(field, found, status); call ok()
    call check(all(abs(found - density) <= 1d-2*abs(density)), "the pointwise bound")
    call check(any(found /= density), "lossy values")
    call wavepatch_close(field)
  end subroutine

end module
