module grids
  use, intrinsic :: ieee_arithmetic, only: ieee_is_nan
  use checks
  implicit none

  real, parameter :: nan = transfer(2143289344, 0.0)
  type(wavepatch_output) :: output
  type(wavepatch_output_grid) :: grid
  type(wavepatch_output_field) :: written
  type(wavepatch_field) :: field

contains

  subroutine axis_order()
    real, target :: f(5, 7, 11)
    real :: coarse(2, 4, 5)
    integer :: k0, k1
    f = labels(5, 7, 11)
    call share(11, k0, k1)
    call wavepatch_begin_step(output, 0)
    call wavepatch_add_grid(output, grid, [5, 7, 11], spacing=[1d0, 2d0, 5d0])
    call wavepatch_add_field(grid, written, "f   ", wavepatch_float32)
    call wavepatch_add_box(written, f(:, :, k0:k1), first=[1, 1, k0])
    call write_dataset("axes.wvp  ", output)

    call reopen(field, "axes.wvp", "f")
    call wavepatch_read(field, coarse, status, first=[2, 1, 2], level=1); call ok()
    call check(all(coarse == f(3::2, ::2, 3::2)), "level 1")
  end subroutine

  subroutine ghost_cells()
    real, allocatable, target :: f(:, :, :), back(:, :, :), expected(:, :, :)
    real :: whole(8, 6, 5)
    integer :: k0, k1
    whole = labels(8, 6, 5)
    call share(5, k0, k1)
    allocate (f(-1:10, -1:8, k0 - 2:k1 + 2), source=nan)
    f(1:8, 1:6, k0:k1) = whole(:, :, k0:k1)
    call wavepatch_begin_step(output, 0_int64, 0.0)
    call wavepatch_add_grid(output, grid, [8, 6, 5])
    call wavepatch_add_field(grid, written, "f", wavepatch_float32)
    call wavepatch_add_box(written, f, first=[1, 1, k0], ghosts=[2, 2, 2])
    call write_dataset("ghosts.wvp", output)
    call check(count(.not. ieee_is_nan(f)) == 8*6*(k1 - k0 + 1), "the ghosts changed")

    allocate (back, expected, mold=f)
    back = -1
    expected = -1
    expected(1:8, 1:6, max(k0 - 2, 1):min(k1 + 2, 5)) = whole(:, :, max(k0 - 2, 1):min(k1 + 2, 5))
    call reopen(field, "ghosts.wvp", "f")
    call wavepatch_read(field, back, status, first=[1, 1, k0], ghosts=[2, 2, 2]); call ok()
    call check(all(back == expected), "ghosts read back")
  end subroutine

  subroutine every_type()
    integer(int8), target :: i8(2, 1), u8(2, 1)
    integer(int16), target :: i16(2, 1)
    integer(int32), target :: i32(2, 1)
    integer(int64), target :: i64(2, 1)
    real(real64), target :: r64(2, 1)
    call wavepatch_begin_step(output, 0)
    call wavepatch_add_grid(output, grid, [2, 1])
    if (rank == 0) then
      call wavepatch_add_field(grid, written, "int8", wavepatch_int8)
      call wavepatch_add_box(written, i8)
      call wavepatch_add_field(grid, written, "uint8", wavepatch_uint8)
      call wavepatch_add_box(written, u8)
      call wavepatch_add_field(grid, written, "int16", wavepatch_int16)
      call wavepatch_add_box(written, i16)
      call wavepatch_add_field(grid, written, "int32", wavepatch_int32)
      call wavepatch_add_box(written, i32)
      call wavepatch_add_field(grid, written, "int64", wavepatch_int64)
      call wavepatch_add_box(written, i64)
      call wavepatch_add_field(grid, written, "float64", wavepatch_float64)
      call wavepatch_add_box(written, r64)
    end if
    i8 = huge(i8); u8 = -1; i16 = huge(i16); i32 = huge(i32); i64 = huge(i64); r64 = huge(r64)
    call write_dataset("types.wvp", output)
    i8 = 0; u8 = 0; i16 = 0; i32 = 0; i64 = 0; r64 = 0
    call reopen(field, "types.wvp", "int8"); call wavepatch_read(field, i8, status)
    call reopen(field, "types.wvp", "uint8"); call wavepatch_read(field, u8, status)
    call reopen(field, "types.wvp", "int16"); call wavepatch_read(field, i16, status)
    call reopen(field, "types.wvp", "int32"); call wavepatch_read(field, i32, status)
    call reopen(field, "types.wvp", "int64"); call wavepatch_read(field, i64, status)
    call reopen(field, "types.wvp", "float64"); call wavepatch_read(field, r64, status)
    call check(all(i8 == huge(i8) .and. u8 == -1 .and. i16 == huge(i16) .and. i32 == huge(i32) &
                   .and. i64 == huge(i64) .and. r64 == huge(r64)), "types")
  end subroutine

  !> The arrays get their values only after they are added, so a copy would show.
  subroutine sections_and_components()
    type :: cell
      real(real64) :: other
      real :: wind(2), rho
    end type
    type(cell), target :: cells(4, 3, 6)
    real, target :: wide(8, 3, 6), inner(2, 4, 3, 6), outer(4, 3, 6, 2), u(4, 3, 6), v(4, 3, 6)
    real, pointer :: member(:, :, :)
    real :: f(4, 3, 6), spaced(4, 3, 6, 3)
    character(8), parameter :: vectors(*) = ["inner   ", "outer   ", "separate", "members "]
    integer :: k0, k1, i
    call share(6, k0, k1)
    call wavepatch_begin_step(output, 0)
    call wavepatch_add_grid(output, grid, [5, 4, 7])
    call wavepatch_add_field(grid, written, "backward", wavepatch_float32, centering=wavepatch_cell)
    call wavepatch_add_box(written, wide(8:2:-2, :, k0:k1), [1, 1, k0])
    call wavepatch_add_field(grid, written, "member", wavepatch_float32, centering=wavepatch_cell)
    member => cells(:, :, k0:k1)%rho
    call wavepatch_add_member_box(written, member, [1, 1, k0])
    call wavepatch_add_field(grid, written, "inner", wavepatch_float32, 2, wavepatch_cell)
    call wavepatch_add_box(written, inner(:, :, :, k0:k1), [1, 1, k0], component_dim=1)
    call wavepatch_add_field(grid, written, "outer", wavepatch_float32, 2, wavepatch_cell)
    call wavepatch_add_box(written, outer(:, :, k0:k1, :), [1, 1, k0], component_dim=4)
    call wavepatch_add_field(grid, written, "separate", wavepatch_float32, 2, wavepatch_cell)
    call wavepatch_add_box(written, v(:, :, k0:k1), [1, 1, k0], component=2)
    call wavepatch_add_box(written, u(:, :, k0:k1), [1, 1, k0], component=1)
    call wavepatch_add_field(grid, written, "members", wavepatch_float32, 2, wavepatch_cell)
    do i = 1, 2
      member => cells(:, :, k0:k1)%wind(i)
      call wavepatch_add_member_box(written, member, [1, 1, k0], component=i)
    end do
    f = labels(4, 3, 6)
    wide(8:2:-2, :, :) = f; cells%rho = f + 1; cells%wind(1) = f; cells%wind(2) = -f
    inner(1, :, :, :) = f; inner(2, :, :, :) = -f; outer(:, :, :, 1) = f; outer(:, :, :, 2) = -f
    u = f; v = -f
    call write_dataset("sections.wvp", output)

    call reopen(field, "sections.wvp", "backward")
    call wavepatch_read(field, cells%rho, status); call ok()
    call check(all(cells%rho == f .and. cells%wind(2) == -f), "a section, read into a member")
    call reopen(field, "sections.wvp", "member")
    call wavepatch_read(field, wide(8:2:-2, :, :), status); call ok()
    call check(all(wide(8:2:-2, :, :) == f + 1), "a member, read into a section")
    do i = 1, size(vectors)
      inner = 0; outer = 0; spaced = 0; v = 0
      call reopen(field, "sections.wvp", vectors(i))
      call wavepatch_read(field, inner, status, component_dim=1); call ok()
      call wavepatch_read(field, outer, status, component_dim=4); call ok()
      call wavepatch_read(field, spaced(:, :, :, ::2), status, component_dim=4); call ok()
      call wavepatch_read(field, v, status, component=2); call ok()
      call check(all(inner(1, :, :, :) == f .and. inner(2, :, :, :) == -f .and. v == -f &
                     .and. outer(:, :, :, 1) == f .and. outer(:, :, :, 2) == -f &
                     .and. spaced(:, :, :, 2) == 0 .and. spaced(:, :, :, 3) == -f), vectors(i))
    end do
  end subroutine

  !> Values that would set off every trap, through the communicator of the `mpi` module.
  subroutine lossy_steps(communicator)
    integer, intent(in) :: communicator
    real, target :: f(20, 18, 17)
    type(wavepatch_options) :: options
    type(wavepatch_writer) :: writer
    type(wavepatch_statistics) :: statistics
    integer :: k0, k1, i
    call share(17, k0, k1)
    f = sin(labels(20, 18, 17)/7)
    f(1:4, 1, 1) = transfer([2143289344, 2139095040, 2141192192, 1], f)
    f(20, 18, 16:17) = [huge(f), -huge(f)]
    call wavepatch_set_option(options, "patch", 8)
    call wavepatch_set_option(options, "sync", .false.)
    call wavepatch_set_attribute(options, "seed", huge(1_int64))
    call wavepatch_open(writer, communicator, "lossy.wvp", status, wavepatch_overwrite, options)
    call ok()
    call wavepatch_free(options)
    do i = 1, 2
      call wavepatch_begin_step(output, i, i/4d0)
      call wavepatch_set_attribute(output, "dt", 0.25)
      call wavepatch_add_grid(output, grid, [20, 18, 17], origin=[1d0, 2d0, 3d0], &
                              y=[(2d0**k0, k0=1, 18)], name="box")
      call wavepatch_add_field(grid, written, "f", wavepatch_float32)
      call wavepatch_set_option(written, "tolerance", 1d-3)
      call wavepatch_set_option(written, "codec", merge("interp", "zfp   ", i == 1))
      call wavepatch_set_option(written, "fill", -9)
      call wavepatch_set_attribute(written, "units", "K")
      call wavepatch_add_box(written, f(:, :, k0:k1), [1, 1, k0])
      call wavepatch_write_async(writer, output, status); call ok()
    end do
    call wavepatch_wait(writer, status, statistics); call ok()
    call check(statistics%raw_bytes == 4*size(f), "statistics")
    call check(wavepatch_last_step(writer) == 2, "the last step")
    call wavepatch_close(writer)
    call wavepatch_free(output)
    call reopen(field, "lossy.wvp", "f")
    call wavepatch_read(field, f, status); call ok()
    call check(abs(f(2, 3, 4) - sin(30201.0/7)) < 2e-3, "the bound")
    call wavepatch_close(field)
  end subroutine

end module
