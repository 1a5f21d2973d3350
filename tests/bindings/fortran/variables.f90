module variables
  use checks
  implicit none

contains

  !> The steps of c/variables.c.
  subroutine write_variables()
    complex(real64), target :: psi(3, 2)
    integer :: table(2, 5), first, last, i
    type(wavepatch_writer) :: writer
    type(wavepatch_output) :: output
    type(wavepatch_output_grid) :: grid
    type(wavepatch_output_field) :: rows, wave
    table = reshape([(i, i=0, 9)], shape(table))
    psi = reshape([(cmplx(i, -2*i, real64), i=0, 5)], shape(psi))
    call share(5, first, last)
    call wavepatch_open(writer, MPI_COMM_WORLD, "variables.wvp", status); call ok()
    do i = 0, 2
      call wavepatch_begin_step(output, i)
      call wavepatch_set_attribute(output, "limits", [0.5, 1.5])
      call wavepatch_set_attribute(output, "species", ["H ", "He"])
      call wavepatch_add_variable(output, "energy", 2.5d0)
      call wavepatch_add_variable(output, "table", table(:, first:last), first, 5, rows)
      call wavepatch_set_attribute(rows, "shape", [5, 2])
      call wavepatch_add_grid(output, grid, [3, 2])
      call wavepatch_add_field(grid, wave, "psi", wavepatch_complex128)
      if (rank == 0) call wavepatch_add_box(wave, psi)
      call wavepatch_write(writer, output, status); call ok()
    end do
    call wavepatch_free(output)
    call wavepatch_close(writer)
  end subroutine

  subroutine read_variables()
    type(wavepatch_step) :: step
    type(wavepatch_field) :: wave
    type(wavepatch_step_info) :: info
    type(wavepatch_variable_info) :: described
    real(real64), allocatable :: limits(:)
    real(real64) :: energy
    complex(real64) :: psi(3, 2)
    integer :: table(2, 5), turned(5, 2)
    type :: texts
      character(:), allocatable :: items(:)
    end type
    type(texts) :: species
    call open_last_step(step, "variables.wvp")
    call wavepatch_inquire(step, info, status); call ok()
    call wavepatch_get_attribute(info%attributes, "limits", limits, status); call ok()
    call wavepatch_get_attribute(info%attributes, "species", species%items, status); call ok()
    call check(all(limits == [0.5, 1.5]) .and. species%items(2) == "He", "lists")
    call wavepatch_read_variable(step, "energy", energy, status); call ok()
    call wavepatch_inquire(step, "table", described, status); call ok()
    call wavepatch_read_variable(step, "table", turned, status); call refused("shape")
    call wavepatch_read_variable(step, "table", table, status); call ok()
    call check(energy == 2.5 .and. all(described%shape == [2, 5]) .and. table(1, 5) == 8, "values")
    call reopen(wave, "variables.wvp", "psi")
    call wavepatch_read(wave, psi, status); call ok()
    call check(psi(3, 2) == (5, -10), "a complex field")
    call wavepatch_close(wave)
    call wavepatch_close(step)
    call MPI_Barrier(MPI_COMM_WORLD)
    if (rank == 0) call wavepatch_remove_steps("variables.wvp", [0, 1], status)
    call ok()
  end subroutine

end module
