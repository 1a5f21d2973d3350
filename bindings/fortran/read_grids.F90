! Opening datasets, steps and fields, and reading samples.
module wavepatch_read_grids
  use wavepatch_gfortran
  use wavepatch_read_interfaces
  implicit none

  interface wavepatch_open
    module procedure open_dataset, open_step, open_field, open_field_at
  end interface
  interface wavepatch_close
    module procedure close_dataset, close_step, close_field
  end interface

  interface
    integer(c_int) function c_read(field, samples, first, ghosts, level, component_dim, component) &
        bind(c, name="wavepatch_fortran_read")
      import
      type(c_ptr), value :: field
      type(*), intent(inout) :: samples(..)
      integer(c_int), intent(in), optional :: first(:), ghosts(:), level, component_dim, component
    end function
  end interface

contains

  subroutine open_dataset(dataset, path, status, threads, cache_bytes, bearer_token, &
                          timeout_seconds)
    type(wavepatch_dataset), intent(out) :: dataset
    character(*), intent(in) :: path
    integer, intent(out) :: status
    integer, intent(in), optional :: threads
    integer(c_int64_t), intent(in), optional :: cache_bytes
    character(*), intent(in), optional :: bearer_token
    real(c_double), intent(in), optional :: timeout_seconds
    character(:, c_char), allocatable, target :: token
    type(c_read_options) :: options
    token = to_c(bearer_token)
    options%bearer_token = c_loc(token)
    if (present(threads)) options%threads = threads
    if (present(cache_bytes)) options%cache_bytes = max(cache_bytes, 0_c_int64_t)
    if (present(timeout_seconds)) options%timeout_seconds = timeout_seconds
    status = c_dataset_open(to_c(path), options, dataset%handle)
  end subroutine

  !> The last step, unless there is a `number`, of any integer kind.
  subroutine open_step(step, dataset, status, number)
    type(wavepatch_step), intent(out) :: step
    type(wavepatch_dataset), intent(in) :: dataset
    integer, intent(out) :: status
    class(*), intent(in), optional :: number
    type(c_value) :: given
    if (.not. present(number)) then
      status = c_step_open_last(dataset%handle, step%handle)
      return
    end if
    given = to_number(number)
    if (given%kind == kind_integer) then
      status = c_step_open(dataset%handle, given%integer, step%handle)
    else
      status = c_reject(to_c("a step's number is an integer"))
    end if
  end subroutine

  subroutine open_field(field, step, name, status, grid)
    type(wavepatch_field), intent(out) :: field
    type(wavepatch_step), intent(in) :: step
    character(*), intent(in) :: name
    integer, intent(out) :: status
    character(*), intent(in), optional :: grid
    status = c_field_open(step%handle, to_c(name), to_c(grid), field%handle)
  end subroutine

  subroutine open_field_at(field, step, index, status)
    type(wavepatch_field), intent(out) :: field
    type(wavepatch_step), intent(in) :: step
    integer, intent(in) :: index
    integer, intent(out) :: status
    status = c_field_open_at(step%handle, index - 1, field%handle)
  end subroutine

  !> Fills `samples`, whose first element that is no ghost has the level's indices `first`.
  !> Ghost layers are read as far as the field reaches.
  subroutine wavepatch_read(field, samples, status, first, ghosts, level, component_dim, component)
    type(wavepatch_field), intent(in) :: field
    type(*), contiguous, intent(inout) :: samples(..)
    integer, intent(out) :: status
    integer, intent(in), optional :: first(:), ghosts(:), level, component_dim, component
#ifdef __GFORTRAN__
    call wavepatch_gfortran_set_span(samples)
#endif
    status = c_read(field%handle, samples, first, ghosts, level, component_dim, component)
  end subroutine

  !> Looks for what a writer has committed since.
  subroutine wavepatch_refresh(dataset, status, changed)
    type(wavepatch_dataset), intent(inout) :: dataset
    integer, intent(out) :: status
    logical, intent(out), optional :: changed
    integer(c_int) :: flag
    flag = 0
    status = c_dataset_refresh(dataset%handle, flag)
    if (present(changed)) changed = flag /= 0
  end subroutine

  subroutine close_dataset(dataset)
    type(wavepatch_dataset), intent(inout) :: dataset
    call c_dataset_close(dataset%handle)
    dataset%handle = c_null_ptr
  end subroutine

  subroutine close_step(step)
    type(wavepatch_step), intent(inout) :: step
    call c_step_close(step%handle)
    step%handle = c_null_ptr
  end subroutine

  subroutine close_field(field)
    type(wavepatch_field), intent(inout) :: field
    call c_field_close(field%handle)
    field%handle = c_null_ptr
  end subroutine

end module
