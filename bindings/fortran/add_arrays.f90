! Adding arrays to fields. They are used until the step is written, so no copy may stand in for
! them: a pointer argument makes the compiler refuse what is no target, and an asynchronous one
! what has a vector subscript. array.hpp says why there is no Fortran procedure in between.
module wavepatch_add_arrays
  use wavepatch_write_interfaces
  implicit none

  !> The first element of `samples` that is no ghost has the grid's indices `first`.
  interface wavepatch_add_box
    subroutine add_box_int8(field, samples, first, ghosts, component_dim, component) &
        bind(c, name="wavepatch_fortran_add_box_int8")
      import
      integer(c_int8_t), pointer, asynchronous, intent(in) :: samples(..)
      type(wavepatch_output_field), intent(in) :: field
      integer(c_int), intent(in), optional :: first(:), ghosts(:), component_dim, component
    end subroutine
    subroutine add_box_int16(field, samples, first, ghosts, component_dim, component) &
        bind(c, name="wavepatch_fortran_add_box_int16")
      import
      integer(c_int16_t), pointer, asynchronous, intent(in) :: samples(..)
      type(wavepatch_output_field), intent(in) :: field
      integer(c_int), intent(in), optional :: first(:), ghosts(:), component_dim, component
    end subroutine
    subroutine add_box_int32(field, samples, first, ghosts, component_dim, component) &
        bind(c, name="wavepatch_fortran_add_box_int32")
      import
      integer(c_int32_t), pointer, asynchronous, intent(in) :: samples(..)
      type(wavepatch_output_field), intent(in) :: field
      integer(c_int), intent(in), optional :: first(:), ghosts(:), component_dim, component
    end subroutine
    subroutine add_box_int64(field, samples, first, ghosts, component_dim, component) &
        bind(c, name="wavepatch_fortran_add_box_int64")
      import
      integer(c_int64_t), pointer, asynchronous, intent(in) :: samples(..)
      type(wavepatch_output_field), intent(in) :: field
      integer(c_int), intent(in), optional :: first(:), ghosts(:), component_dim, component
    end subroutine
    subroutine add_box_real32(field, samples, first, ghosts, component_dim, component) &
        bind(c, name="wavepatch_fortran_add_box_real32")
      import
      real(c_float), pointer, asynchronous, intent(in) :: samples(..)
      type(wavepatch_output_field), intent(in) :: field
      integer(c_int), intent(in), optional :: first(:), ghosts(:), component_dim, component
    end subroutine
    subroutine add_box_real64(field, samples, first, ghosts, component_dim, component) &
        bind(c, name="wavepatch_fortran_add_box_real64")
      import
      real(c_double), pointer, asynchronous, intent(in) :: samples(..)
      type(wavepatch_output_field), intent(in) :: field
      integer(c_int), intent(in), optional :: first(:), ghosts(:), component_dim, component
    end subroutine
  end interface

  !> The values of the next particles.
  interface wavepatch_add_array
    subroutine add_array_int8(field, values, component_dim, component) &
        bind(c, name="wavepatch_fortran_add_array_int8")
      import
      integer(c_int8_t), pointer, asynchronous, intent(in) :: values(..)
      type(wavepatch_output_field), intent(in) :: field
      integer(c_int), intent(in), optional :: component_dim, component
    end subroutine
    subroutine add_array_int16(field, values, component_dim, component) &
        bind(c, name="wavepatch_fortran_add_array_int16")
      import
      integer(c_int16_t), pointer, asynchronous, intent(in) :: values(..)
      type(wavepatch_output_field), intent(in) :: field
      integer(c_int), intent(in), optional :: component_dim, component
    end subroutine
    subroutine add_array_int32(field, values, component_dim, component) &
        bind(c, name="wavepatch_fortran_add_array_int32")
      import
      integer(c_int32_t), pointer, asynchronous, intent(in) :: values(..)
      type(wavepatch_output_field), intent(in) :: field
      integer(c_int), intent(in), optional :: component_dim, component
    end subroutine
    subroutine add_array_int64(field, values, component_dim, component) &
        bind(c, name="wavepatch_fortran_add_array_int64")
      import
      integer(c_int64_t), pointer, asynchronous, intent(in) :: values(..)
      type(wavepatch_output_field), intent(in) :: field
      integer(c_int), intent(in), optional :: component_dim, component
    end subroutine
    subroutine add_array_real32(field, values, component_dim, component) &
        bind(c, name="wavepatch_fortran_add_array_real32")
      import
      real(c_float), pointer, asynchronous, intent(in) :: values(..)
      type(wavepatch_output_field), intent(in) :: field
      integer(c_int), intent(in), optional :: component_dim, component
    end subroutine
    subroutine add_array_real64(field, values, component_dim, component) &
        bind(c, name="wavepatch_fortran_add_array_real64")
      import
      real(c_double), pointer, asynchronous, intent(in) :: values(..)
      type(wavepatch_output_field), intent(in) :: field
      integer(c_int), intent(in), optional :: component_dim, component
    end subroutine
  end interface

end module
