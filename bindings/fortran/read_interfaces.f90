! The reading half of wavepatch.h, and the handles that wrap its pointers.
module wavepatch_read_interfaces
  use wavepatch_values
  implicit none

  type :: wavepatch_dataset
    type(c_ptr) :: handle = c_null_ptr
  end type
  type :: wavepatch_step
    type(c_ptr) :: handle = c_null_ptr
  end type
  type :: wavepatch_field
    type(c_ptr) :: handle = c_null_ptr
  end type
  type :: wavepatch_particle_set
    type(c_ptr) :: handle = c_null_ptr
  end type
  type :: wavepatch_particles
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, bind(c) :: c_read_options
    integer(c_int) :: threads = 0
    integer(c_size_t) :: cache_bytes = 0
    type(c_ptr) :: bearer_token = c_null_ptr
    real(c_double) :: timeout_seconds = 0
    integer(c_int64_t) :: reserved(16) = 0
  end type
  type, bind(c) :: c_dataset_info
    integer(c_int64_t) :: steps, bytes_read
    type(c_ptr) :: attributes
    integer(c_int64_t) :: reserved(16) = 0
  end type
  type, bind(c) :: c_step_info
    integer(c_int64_t) :: number
    real(c_double) :: time
    integer(c_int) :: fields, particle_sets
    type(c_ptr) :: attributes
    integer(c_int) :: amr_meshes, curvilinear_meshes, unstructured_meshes, variables
    integer(c_int64_t) :: reserved(14) = 0
  end type
  type, bind(c) :: c_field_info
    type(c_ptr) :: name
    integer(c_int) :: type, components
    type(c_ptr) :: tolerance, range
    type(c_value) :: fill
    type(c_ptr) :: attributes, grid
    type(c_geometry) :: geometry
    integer(c_int) :: centering
    integer(c_int64_t) :: lo(3), hi(3)
    integer(c_int) :: max_level, nodal, is_complex
    real(c_double) :: pointwise_tolerance
    integer(c_int64_t) :: reserved(14) = 0
  end type
  type, bind(c) :: c_particle_set_info
    type(c_ptr) :: name
    integer(c_int64_t) :: count
    integer(c_int) :: fields
    type(c_ptr) :: attributes
    integer(c_int64_t) :: reserved(16) = 0
  end type
  type, bind(c) :: c_filter
    type(c_ptr) :: field
    type(c_value) :: min, max, component
    integer(c_int64_t) :: reserved(16) = 0
  end type
  type, bind(c) :: c_query
    integer(c_int64_t) :: first, end
    real(c_double) :: lo(3), hi(3)
    type(c_ptr) :: filters
    integer(c_int) :: filter_count
    type(c_ptr) :: fields
    integer(c_int) :: field_count, part, parts
    integer(c_int64_t) :: reserved(16) = 0
  end type

  abstract interface
    integer(c_int) function c_open_named(owner, name, opened) bind(c)
      import
      type(c_ptr), value :: owner
      character(kind=c_char), intent(in) :: name(*)
      type(c_ptr), intent(out) :: opened
    end function
    subroutine c_release(handle) bind(c)
      import
      type(c_ptr), value :: handle
    end subroutine
    integer(c_int) function c_inquire(handle, info) bind(c)
      import
      type(c_ptr), value :: handle, info
    end function
    integer(c_int) function c_open_at(step, index, opened) bind(c)
      import
      type(c_ptr), value :: step
      integer(c_int), value :: index
      type(c_ptr), intent(out) :: opened
    end function
    integer(c_int) function c_inquire_field_at(owner, index, info) bind(c)
      import
      type(c_ptr), value :: owner
      integer(c_int), value :: index
      type(c_field_info), intent(out) :: info
    end function
  end interface
  procedure(c_inquire_field_at), bind(c, name="wavepatch_particle_field_inquire") :: &
    c_particle_field_inquire
  procedure(c_release), bind(c, name="wavepatch_dataset_close") :: c_dataset_close
  procedure(c_release), bind(c, name="wavepatch_step_close") :: c_step_close
  procedure(c_release), bind(c, name="wavepatch_field_close") :: c_field_close
  procedure(c_release), bind(c, name="wavepatch_particle_set_close") :: c_particle_set_close
  procedure(c_release), bind(c, name="wavepatch_particles_free") :: c_particles_free
  procedure(c_inquire), bind(c, name="wavepatch_dataset_inquire") :: c_dataset_inquire
  procedure(c_inquire), bind(c, name="wavepatch_step_inquire") :: c_step_inquire
  procedure(c_inquire), bind(c, name="wavepatch_field_inquire") :: c_field_inquire
  procedure(c_inquire), bind(c, name="wavepatch_particle_set_inquire") :: c_particle_set_inquire
  procedure(c_open_at), bind(c, name="wavepatch_field_open_at") :: c_field_open_at
  procedure(c_open_at), bind(c, name="wavepatch_particle_set_open_at") :: c_particle_set_open_at

  interface
    integer(c_int) function c_dataset_open(path, options, dataset) &
        bind(c, name="wavepatch_dataset_open")
      import
      character(kind=c_char), intent(in) :: path(*)
      type(c_read_options), intent(in) :: options
      type(c_ptr), intent(out) :: dataset
    end function
    integer(c_int) function c_dataset_steps(dataset, capacity, numbers, times) &
        bind(c, name="wavepatch_dataset_steps")
      import
      type(c_ptr), value :: dataset
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(out), optional :: numbers(*)
      real(c_double), intent(out), optional :: times(*)
    end function
    integer(c_int) function c_dataset_refresh(dataset, changed) &
        bind(c, name="wavepatch_dataset_refresh")
      import
      type(c_ptr), value :: dataset
      integer(c_int), intent(inout) :: changed
    end function
    integer(c_int) function c_step_open(dataset, number, step) bind(c, name="wavepatch_step_open")
      import
      type(c_ptr), value :: dataset
      integer(c_int64_t), value :: number
      type(c_ptr), intent(out) :: step
    end function
    integer(c_int) function c_step_open_last(dataset, step) bind(c, name="wavepatch_step_open_last")
      import
      type(c_ptr), value :: dataset
      type(c_ptr), intent(out) :: step
    end function
    integer(c_int) function c_field_open(step, name, grid, field) &
        bind(c, name="wavepatch_field_open")
      import
      type(c_ptr), value :: step
      character(kind=c_char), intent(in) :: name(*), grid(*)
      type(c_ptr), intent(out) :: field
    end function
    integer(c_int) function c_particle_set_open(step, name, set) &
        bind(c, name="wavepatch_particle_set_open")
      import
      type(c_ptr), value :: step
      character(kind=c_char), intent(in) :: name(*)
      type(c_ptr), intent(out) :: set
    end function
    type(c_query) function c_all_particles() bind(c, name="wavepatch_all_particles")
      import
    end function
    integer(c_int) function c_select_fraction(set, fraction, query) &
        bind(c, name="wavepatch_select_fraction")
      import
      type(c_ptr), value :: set
      real(c_double), value :: fraction
      type(c_query), intent(inout) :: query
    end function
    integer(c_int) function c_select_level(set, level, readers, per_reader, scale, query) &
        bind(c, name="wavepatch_select_level")
      import
      type(c_ptr), value :: set
      integer(c_int), value :: level, readers
      integer(c_int64_t), value :: per_reader
      real(c_double), value :: scale
      type(c_query), intent(inout) :: query
    end function
    integer(c_int) function c_read_particles(set, query, particles) &
        bind(c, name="wavepatch_read_particles")
      import
      type(c_ptr), value :: set
      type(c_query), intent(in) :: query
      type(c_ptr), intent(inout) :: particles
    end function
    pure integer(c_int64_t) function c_particle_count(particles) &
        bind(c, name="wavepatch_particle_count")
      import
      type(c_ptr), value :: particles
    end function
  end interface

end module
