module failures
  use checks
  implicit none

  character(50), parameter :: causes(*) = [character(50) :: &
    "tolerence", "it is float32, but the array is float64", "2 dimensions instead of 3", &
    "lies at (0:3, 1:4, 1:4), but the grid's points", "not allocated", "cannot have 3 ghost", &
    "first has 2 entries", "give component_dim or component", "dimension 1 of the array has 4", &
    "same shape and strides", "is null", "neither text nor a number", "x has a coordinate per", &
    "points has 2 or 3", "number is an integer"]

contains

  !> The last rank alone makes each mistake, and all must hear of it.
  subroutine one_rank_describes_badly()
    real, target :: f(4, 4, 4), wide(4, 4, 4, 2), spaced(8, 4, 4)
    real(real64), target :: doubles(4, 4, 4)
    real, allocatable, target :: missing(:, :, :)
    type(wavepatch_writer) :: writer
    type(wavepatch_output) :: output
    type(wavepatch_output_grid) :: grid
    type(wavepatch_output_field) :: scalar, vector
    integer :: i, mistake
    f = 0
    wide = 0
    call wavepatch_open(writer, MPI_COMM_WORLD, "mistakes.wvp", status); call ok()
    do i = size(causes), 0, -1
      mistake = merge(i, -1, rank == ranks - 1)
      call wavepatch_begin_step(output, 0)
      if (mistake == 15) call wavepatch_begin_step(output, 0.5)
      call wavepatch_add_grid(output, grid, [4, 4, 4])
      call wavepatch_add_field(grid, scalar, "f", wavepatch_float32)
      call wavepatch_add_field(grid, vector, "v", wavepatch_float32, components=2)
      select case (mistake)
      case (1); call wavepatch_set_option(scalar, "tolerence", 1.0)
      case (2); call wavepatch_add_box(scalar, doubles)
      case (3); call wavepatch_add_box(scalar, f(:, :, 1))
      case (4); call wavepatch_add_box(scalar, f, first=[0, 1, 1])
      case (5); call wavepatch_add_box(scalar, missing)
      case (6); call wavepatch_add_box(scalar, f, ghosts=[0, 0, 3])
      case (7); call wavepatch_add_box(scalar, f, first=[1, 1])
      case (8); call wavepatch_add_box(vector, wide)
      case (9); call wavepatch_add_box(vector, wide, component_dim=1)
      case (10, 11); call wavepatch_add_box(vector, spaced(::2, :, :), component=1)
      case (12); call wavepatch_set_attribute(scalar, "z", (1.0, 2.0))
      case (13); call wavepatch_add_grid(output, grid, [4, 4], x=[1d0, 2d0])
      case (14); call wavepatch_add_grid(output, grid, [4])
      end select
      if (mistake == 10) call wavepatch_add_box(vector, f, component=2)
      if (mistake >= 0) call wavepatch_add_box(scalar, f)
      if (mistake == 0) call wavepatch_add_box(vector, wide, component_dim=4)
      call wavepatch_write(writer, output, status)
      if (i > 0) call refused(trim(causes(max(i, 1))))
    end do
    call ok()
    call wavepatch_free(output)
    call wavepatch_close(writer)
  end subroutine

  subroutine reading_badly()
    type(wavepatch_field) :: field
    real :: f(4, 4, 4)
    complex :: z(4, 4, 4)
    call wavepatch_read(field, f, status); call refused("the field is null")
    call reopen(field, "mistakes.wvp", "f")
    call wavepatch_read(field, z, status); call refused("it is not complex")
    call wavepatch_read(field, f, status, level=-1); call refused("no level -1")
    call wavepatch_read(field, f, status, level=1); call refused("level 1 has (1:2, 1:2, 1:2)")
    call wavepatch_close(field)
  end subroutine

end module
