! Runs the Fortran module's cases on any number of ranks, and leaves datasets for other readers.
program cases
  use amr
  use curvilinear
  use failures
  use grids
  use particles
  use pointwise
  use unstructured
  use variables
  implicit none
  type(wavepatch_writer) :: writer
  integer :: provided
  logical :: refused_early

  call wavepatch_open(writer, 0, "early.wvp", status)
  refused_early = status == wavepatch_invalid_argument
  call MPI_Init_thread(MPI_THREAD_FUNNELED, provided)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  call check(refused_early, "a communicator before MPI_Init")
  call axis_order()
  call ghost_cells()
  call every_type()
  call sections_and_components()
  call lossy_steps(world_of_the_mpi_module())
  call one_rank_describes_badly()
  call reading_badly()
  call write_amr()
  call read_amr()
  call write_blocks()
  call read_blocks()
  call write_cells()
  call read_cells()
  call bad_pieces()
  call write_particles()
  call read_particles()
  call many_decades()
  call write_variables()
  call read_variables()
  call MPI_Finalize()

contains

  integer function world_of_the_mpi_module()
    use mpi, only: world => MPI_COMM_WORLD
    world_of_the_mpi_module = world
  end function

end program
