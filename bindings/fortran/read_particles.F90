! Opening particle sets, and reading what a query selects.
module wavepatch_read_particle_sets
  use wavepatch_conditions
  use wavepatch_gfortran
  implicit none

  interface wavepatch_open
    module procedure open_particle_set, open_particle_set_at
  end interface
  interface wavepatch_close
    module procedure close_particle_set
  end interface
  interface wavepatch_get_values
    module procedure get_particle_values
  end interface
  interface wavepatch_free
    module procedure free_particles
  end interface

  interface
    integer(c_int) function c_get_values(particles, field, values, component_dim, component) &
        bind(c, name="wavepatch_fortran_get_values")
      import
      type(c_ptr), value :: particles
      character(kind=c_char), intent(in) :: field(*)
      type(*), intent(inout) :: values(..)
      integer(c_int), intent(in), optional :: component_dim, component
    end function
  end interface

contains

  subroutine open_particle_set(set, step, name, status)
    type(wavepatch_particle_set), intent(out) :: set
    type(wavepatch_step), intent(in) :: step
    character(*), intent(in) :: name
    integer, intent(out) :: status
    status = c_particle_set_open(step%handle, to_c(name), set%handle)
  end subroutine

  subroutine open_particle_set_at(set, step, index, status)
    type(wavepatch_particle_set), intent(out) :: set
    type(wavepatch_step), intent(in) :: step
    integer, intent(in) :: index
    integer, intent(out) :: status
    status = c_particle_set_open_at(step%handle, index - 1, set%handle)
  end subroutine

  !> The places of a level: level 0 has `readers*per_reader`, each next `scale` times as many.
  subroutine wavepatch_particle_level(set, level, readers, per_reader, first, last, status, scale)
    type(wavepatch_particle_set), intent(in) :: set
    integer, intent(in) :: level, readers, per_reader
    integer(c_int64_t), intent(out) :: first, last
    integer, intent(out) :: status
    real(c_double), intent(in), optional :: scale
    type(c_query) :: query
    real(c_double) :: factor
    factor = 2
    if (present(scale)) factor = scale
    query = c_all_particles()
    status = c_select_level(set%handle, level, readers, int(per_reader, c_int64_t), factor, query)
    first = query%first + 1
    last = query%end
  end subroutine

  !> Appends to `particles` those that meet all conditions. `first`, `last` and `part` count from 1.
  subroutine wavepatch_read_particles(set, particles, status, fraction, first, last, lower, upper, &
                                      filters, fields, part, parts)
    type(wavepatch_particle_set), intent(in) :: set
    type(wavepatch_particles), intent(inout) :: particles
    integer, intent(out) :: status
    real(c_double), intent(in), optional :: fraction, lower(:), upper(:)
    integer(c_int64_t), intent(in), optional :: first, last
    type(wavepatch_filter), intent(in), optional, target :: filters(:)
    character(*), intent(in), optional :: fields(:)
    integer, intent(in), optional :: part, parts
    type(c_query) :: query
    type(query_lists), target :: lists

    query = c_all_particles()
    status = wavepatch_ok
    if (present(fraction)) status = c_select_fraction(set%handle, fraction, query)
    call set_corner(query%lo, lower, status)
    call set_corner(query%hi, upper, status)
    if (status /= wavepatch_ok) return
    if (present(first)) query%first = first - 1
    if (present(last)) query%end = min(query%end, last)
    if (present(part)) query%part = part - 1
    if (present(parts)) query%parts = parts
    if (present(filters)) call list_filters(filters, lists, query%filters, query%filter_count)
    if (present(fields)) call list_names(fields, lists, query%fields, query%field_count)
    status = c_read_particles(set%handle, query, particles%handle)
  end subroutine

  pure integer(c_int64_t) function wavepatch_particle_count(particles)
    type(wavepatch_particles), intent(in) :: particles
    wavepatch_particle_count = c_particle_count(particles%handle)
  end function

  !> Copies a field of the particles that were read to the start of `values`.
  subroutine get_particle_values(particles, field, values, status, component_dim, component)
    type(wavepatch_particles), intent(in) :: particles
    character(*), intent(in) :: field
    type(*), contiguous, intent(inout) :: values(..)
    integer, intent(out) :: status
    integer, intent(in), optional :: component_dim, component
#ifdef __GFORTRAN__
    call wavepatch_gfortran_set_span(values)
#endif
    status = c_get_values(particles%handle, to_c(field), values, component_dim, component)
  end subroutine

  subroutine close_particle_set(set)
    type(wavepatch_particle_set), intent(inout) :: set
    call c_particle_set_close(set%handle)
    set%handle = c_null_ptr
  end subroutine

  subroutine free_particles(particles)
    type(wavepatch_particles), intent(inout) :: particles
    call c_particles_free(particles%handle)
    particles%handle = c_null_ptr
  end subroutine

end module
