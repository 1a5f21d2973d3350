! Writers. Opening, writing and waiting are collective, and give every rank the same status.
module wavepatch_writing
  use wavepatch_write_interfaces
  use wavepatch_describing, only: given_or
#ifdef WAVEPATCH_MPI_F08
  use mpi_f08, only: MPI_Comm
#endif
  implicit none

  !> With a communicator of `mpi` or `mpi_f08`, or with none for one process.
  interface wavepatch_open
    module procedure open_writer, open_serial_writer
#ifdef WAVEPATCH_MPI_F08
    module procedure open_f08_writer
#endif
  end interface
  interface wavepatch_close
    module procedure close_writer
  end interface

contains

  subroutine open_writer(writer, communicator, path, status, mode, options)
    type(wavepatch_writer), intent(out) :: writer
    integer, intent(in) :: communicator
    character(*), intent(in) :: path
    integer, intent(out) :: status
    integer, intent(in), optional :: mode
    type(wavepatch_options), intent(in), optional :: options
    status = c_writer_open(communicator, to_c(path), given_or(mode, wavepatch_create), &
                           handle_of(options), writer%handle)
  end subroutine

#ifdef WAVEPATCH_MPI_F08
  subroutine open_f08_writer(writer, communicator, path, status, mode, options)
    type(wavepatch_writer), intent(out) :: writer
    type(MPI_Comm), intent(in) :: communicator
    character(*), intent(in) :: path
    integer, intent(out) :: status
    integer, intent(in), optional :: mode
    type(wavepatch_options), intent(in), optional :: options
    call open_writer(writer, communicator%MPI_VAL, path, status, mode, options)
  end subroutine
#endif

  subroutine open_serial_writer(writer, path, status, mode, options)
    type(wavepatch_writer), intent(out) :: writer
    character(*), intent(in) :: path
    integer, intent(out) :: status
    integer, intent(in), optional :: mode
    type(wavepatch_options), intent(in), optional :: options
    status = c_writer_open_serial(to_c(path), given_or(mode, wavepatch_create), &
                                  handle_of(options), writer%handle)
  end subroutine

  type(c_ptr) function handle_of(options)
    type(wavepatch_options), intent(in), optional :: options
    handle_of = c_null_ptr
    if (present(options)) handle_of = options%handle
  end function

  !> On return the step is committed and the arrays are free.
  subroutine wavepatch_write(writer, output, status, statistics)
    type(wavepatch_writer), intent(in) :: writer
    type(wavepatch_output), intent(in) :: output
    integer, intent(out) :: status
    type(wavepatch_statistics), intent(out), optional :: statistics
    status = c_write(writer%handle, output%handle, statistics)
  end subroutine

  !> On return the arrays are free, and a thread goes on to commit the step.
  subroutine wavepatch_write_async(writer, output, status)
    type(wavepatch_writer), intent(in) :: writer
    type(wavepatch_output), intent(in) :: output
    integer, intent(out) :: status
    status = c_write_async(writer%handle, output%handle)
  end subroutine

  !> Waits until the step that is under way is committed, or says why it was not.
  subroutine wavepatch_wait(writer, status, statistics)
    type(wavepatch_writer), intent(in) :: writer
    integer, intent(out) :: status
    type(wavepatch_statistics), intent(out), optional :: statistics
    status = c_wait(writer%handle, statistics)
  end subroutine

  !> The highest step number in the dataset, or -1. It is local.
  pure integer(c_int64_t) function wavepatch_last_step(writer)
    type(wavepatch_writer), intent(in) :: writer
    wavepatch_last_step = c_last_step(writer%handle)
  end function

  subroutine close_writer(writer)
    type(wavepatch_writer), intent(inout) :: writer
    call c_writer_close(writer%handle)
    writer%handle = c_null_ptr
  end subroutine

end module
