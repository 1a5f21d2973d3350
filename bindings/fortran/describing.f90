! Describing options and steps. Nothing here has a status: the first failure is remembered, and the
! collective call reports it on every rank.
module wavepatch_describing
  use wavepatch_write_interfaces
  implicit none

  !> The value is text, an integer, a real or a logical.
  interface wavepatch_set_option
    module procedure set_writer_option, set_field_option
  end interface
  !> The value is text, an integer or a real.
  interface wavepatch_set_attribute
    module procedure set_dataset_attribute, set_step_attribute, set_particles_attribute
    module procedure set_field_attribute
  end interface
  interface wavepatch_add_field
    module procedure add_grid_field, add_particle_field
  end interface
  interface wavepatch_free
    module procedure free_options, free_output
  end interface

contains

  !> Frees what `output` held. `step` is an integer, and `time` a real, of any kind.
  subroutine wavepatch_begin_step(output, step, time)
    type(wavepatch_output), intent(inout) :: output
    class(*), intent(in) :: step
    class(*), intent(in), optional :: time
    type(c_value) :: number, moment
    integer :: remembered
    call free_output(output)
    number = to_number(step)
    moment = number
    if (present(time)) moment = to_number(time)
    if (moment%kind == kind_integer) moment%real = real(moment%integer, c_double)
    remembered = c_output_create(number%integer, moment%real, output%handle)
    if (number%kind /= kind_integer .or. moment%kind == kind_none) then
      call c_reject_output(output%handle, to_c("a step's number is an integer, its time a real"))
    end if
  end subroutine

  !> `points` has 2 or 3 entries. An axis with `x`, `y` or `z` is rectilinear.
  !> `direction(:, a)` is where axis a of a uniform grid points in the world.
  subroutine wavepatch_add_grid(output, grid, points, origin, spacing, x, y, z, name, direction)
    type(wavepatch_output), intent(in) :: output
    type(wavepatch_output_grid), intent(out) :: grid
    integer, intent(in) :: points(:)
    real(c_double), intent(in), optional :: origin(:), spacing(:), direction(:, :)
    real(c_double), intent(in), optional, contiguous, target :: x(:), y(:), z(:)
    character(*), intent(in), optional :: name
    type(c_geometry) :: geometry
    integer :: remembered
    if (.not. fits(size(points) == 2 .or. size(points) == 3, "points has 2 or 3 entries")) return
    geometry%dimensions = size(points)
    geometry%points(:size(points)) = points
    if (present(origin)) call set_reals(geometry%origin, origin)
    if (present(spacing)) call set_reals(geometry%spacing, spacing)
    if (present(x)) call set_axis(1, x)
    if (present(y)) call set_axis(2, y)
    if (present(z)) call set_axis(3, z)
    if (present(direction)) call set_direction(size(direction, 1))
    remembered = c_add_grid(output%handle, to_c(name), geometry, grid%handle)

  contains

    logical function fits(condition, rule)
      logical, intent(in) :: condition
      character(*), intent(in) :: rule
      fits = condition
      if (.not. fits) call c_reject_output(output%handle, to_c("a grid's "//rule))
    end function

    subroutine set_reals(reals, given)
      real(c_double), intent(inout) :: reals(3)
      real(c_double), intent(in) :: given(:)
      if (fits(size(given) == size(points) .or. size(given) == 3, &
               "origin and spacing have an entry per axis")) reals(:size(given)) = given
    end subroutine

    subroutine set_direction(n)
      integer, intent(in) :: n
      ! C would take all 0 for no turn.
      if (fits((n == size(points) .or. n == 3) .and. size(direction, 2) == n .and. &
               any(abs(direction) > 0), "direction is a square matrix, a column per axis")) then
        geometry%direction(:n, :n) = transpose(direction)
      end if
    end subroutine

    subroutine set_axis(axis, given)
      integer, intent(in) :: axis
      real(c_double), intent(in), contiguous, target :: given(:)
      if (fits(size(given) == geometry%points(axis) .and. size(given) > 0, &
               "xyz"(axis:axis)//" has a coordinate per point")) then
        geometry%coordinates(axis) = c_loc(given)
      end if
    end subroutine

  end subroutine

  subroutine add_grid_field(grid, field, name, type, components, centering)
    type(wavepatch_output_grid), intent(in) :: grid
    type(wavepatch_output_field), intent(out) :: field
    character(*), intent(in) :: name
    integer, intent(in) :: type
    integer, intent(in), optional :: components, centering
    integer :: remembered
    remembered = c_add_field(grid%handle, to_c(name), type, given_or(components, 1), &
                             given_or(centering, wavepatch_point), field%handle)
  end subroutine

  !> A set needs a field "position", with 2 or 3 real components.
  subroutine wavepatch_add_particles(output, particles, name)
    type(wavepatch_output), intent(in) :: output
    type(wavepatch_output_particles), intent(out) :: particles
    character(*), intent(in) :: name
    integer :: remembered
    remembered = c_add_particles(output%handle, to_c(name), particles%handle)
  end subroutine

  subroutine add_particle_field(particles, field, name, type, components)
    type(wavepatch_output_particles), intent(in) :: particles
    type(wavepatch_output_field), intent(out) :: field
    character(*), intent(in) :: name
    integer, intent(in) :: type
    integer, intent(in), optional :: components
    integer :: remembered
    remembered = c_add_particle_field(particles%handle, to_c(name), type, given_or(components, 1), &
                                      field%handle)
  end subroutine

  integer function given_or(given, otherwise)
    integer, intent(in), optional :: given
    integer, intent(in) :: otherwise
    given_or = otherwise
    if (present(given)) given_or = given
  end function

  subroutine set(setter, handle, name, value)
    procedure(c_set) :: setter
    type(c_ptr), intent(in) :: handle
    character(*), intent(in) :: name
    class(*), intent(in) :: value
    character(:, c_char), allocatable, target :: text
    type(c_value) :: converted
    integer :: remembered
    converted = to_number(value)
    select type (value)
    type is (character(*)); text = to_c(value)
    type is (logical); text = to_c(merge("on ", "off", value))
    end select
    if (allocated(text)) converted = c_value(kind_text, c_loc(text))
    remembered = setter(handle, to_c(name), converted)
  end subroutine

  subroutine set_in_options(setter, options, name, value)
    procedure(c_set) :: setter
    type(wavepatch_options), intent(inout) :: options
    character(*), intent(in) :: name
    class(*), intent(in) :: value
    integer :: status
    status = wavepatch_ok
    if (.not. c_associated(options%handle)) status = c_options_create(options%handle)
    if (status == wavepatch_ok) call set(setter, options%handle, name, value)
  end subroutine

  subroutine set_writer_option(options, name, value)
    type(wavepatch_options), intent(inout) :: options
    character(*), intent(in) :: name
    class(*), intent(in) :: value
    call set_in_options(c_set_writer_option, options, name, value)
  end subroutine

  subroutine set_field_option(field, name, value)
    type(wavepatch_output_field), intent(in) :: field
    character(*), intent(in) :: name
    class(*), intent(in) :: value
    call set(c_set_field_option, field%handle, name, value)
  end subroutine

  subroutine set_dataset_attribute(options, name, value)
    type(wavepatch_options), intent(inout) :: options
    character(*), intent(in) :: name
    class(*), intent(in) :: value
    call set_in_options(c_set_dataset_attribute, options, name, value)
  end subroutine

  subroutine set_step_attribute(output, name, value)
    type(wavepatch_output), intent(in) :: output
    character(*), intent(in) :: name
    class(*), intent(in) :: value
    call set(c_set_step_attribute, output%handle, name, value)
  end subroutine

  subroutine set_particles_attribute(particles, name, value)
    type(wavepatch_output_particles), intent(in) :: particles
    character(*), intent(in) :: name
    class(*), intent(in) :: value
    call set(c_set_particles_attribute, particles%handle, name, value)
  end subroutine

  subroutine set_field_attribute(field, name, value)
    type(wavepatch_output_field), intent(in) :: field
    character(*), intent(in) :: name
    class(*), intent(in) :: value
    call set(c_set_field_attribute, field%handle, name, value)
  end subroutine

  subroutine free_options(options)
    type(wavepatch_options), intent(inout) :: options
    call c_options_free(options%handle)
    options%handle = c_null_ptr
  end subroutine

  subroutine free_output(output)
    type(wavepatch_output), intent(inout) :: output
    call c_output_free(output%handle)
    output%handle = c_null_ptr
  end subroutine

end module
