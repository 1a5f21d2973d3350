! Without MPI, checks what lossy.wvp of grids.f90 says about itself, and sees it grow.
program reader
  use, intrinsic :: iso_fortran_env
  use wavepatch_reader
  implicit none
  type(wavepatch_dataset) :: dataset
  type(wavepatch_step) :: step
  type(wavepatch_field) :: field
  type(wavepatch_dataset_info) :: about_dataset
  type(wavepatch_step_info) :: about_step
  type(wavepatch_field_info) :: info
  character(:), allocatable :: units
  real(real64) :: dt
  integer(int64) :: seed
  integer :: status
  logical :: changed

  call wavepatch_open(dataset, "none.wvp", status)
  if (status /= wavepatch_not_found) error stop "a missing dataset"
  call wavepatch_open(dataset, "lossy.wvp", status, threads=1, cache_bytes=2_int64**20); call ok()
  call wavepatch_inquire(dataset, about_dataset, status); call ok()
  if (any(about_dataset%numbers /= [1, 2] .or. nint(4*about_dataset%times) /= [1, 2])) error stop 1
  call wavepatch_get_attribute(about_dataset%attributes, "seed", seed, status); call ok()
  if (seed /= huge(seed) .or. wavepatch_attribute_count(about_dataset%attributes) /= 1) error stop 2
  if (wavepatch_attribute_name(about_dataset%attributes, 1) /= "seed") error stop 3

  call wavepatch_open(step, dataset, status, number=1); call ok()
  call wavepatch_inquire(step, about_step, status); call ok()
  call wavepatch_get_attribute(about_step%attributes, "dt", dt, status); call ok()
  if (about_step%number /= 1 .or. about_step%fields /= 1 .or. nint(4*dt) /= 1) error stop 4
  call wavepatch_get_attribute(about_step%attributes, "dt", seed, status)
  if (index(wavepatch_message(), "not an integer") == 0) error stop 5

  call wavepatch_open(field, step, 1, status); call ok()
  call wavepatch_inquire(field, info, status); call ok()
  call wavepatch_get_attribute(info%attributes, "units", units, status); call ok()
  if (info%name /= "f" .or. info%grid /= "box" .or. units /= "K") error stop 6
  if (any(info%samples /= [20, 18, 17] .or. nint(info%origin) /= [1, 2, 3])) error stop 7
  if (allocated(info%x) .or. nint(info%y(18)) /= 2**18 .or. info%max_level /= 3) error stop 8
  if (info%type /= wavepatch_float32 .or. nint(1e6*info%tolerance(1)) /= 1000) error stop 9
  if (nint(info%fill) /= -9 .or. info%range(2, 1) < huge(1.0)) error stop 10

  call wavepatch_refresh(dataset, status, changed); call ok()
  if (changed) error stop 11
  call execute_command_line("wavepatch convert plane.npy lossy.wvp --append --step 3")
  call wavepatch_refresh(dataset, status, changed); call ok()
  if (.not. changed) error stop 12
  call wavepatch_close(dataset)
  call wavepatch_close(step)
  call wavepatch_close(field)

contains

  subroutine ok()
    if (status /= wavepatch_ok) error stop wavepatch_message()
  end subroutine

end program
