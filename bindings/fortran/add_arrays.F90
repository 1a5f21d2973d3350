! Adding arrays to fields. They are used until the step is written, so no copy may stand in for
! them: a pointer argument makes the compiler refuse what is no target, and an asynchronous one
! what has a vector subscript.
module wavepatch_array_interfaces
  use wavepatch_gfortran
  use wavepatch_write_interfaces
  implicit none

  interface
    subroutine c_add_box(field, samples, trusted, first, ghosts, component_dim, component, &
                         refinement) &
        bind(c, name="wavepatch_fortran_add_box")
      import
      type(c_ptr), value :: field
      type(*), target, intent(in) :: samples(..)
      logical(c_bool), value :: trusted
      integer(c_int), intent(in), optional :: first(:), ghosts(:), component_dim, component
      integer(c_int), intent(in), optional :: refinement
    end subroutine
    subroutine c_add_array(field, values, trusted, component_dim, component) &
        bind(c, name="wavepatch_fortran_add_array")
      import
      type(c_ptr), value :: field
      type(*), target, intent(in) :: values(..)
      logical(c_bool), value :: trusted
      integer(c_int), intent(in), optional :: component_dim, component
    end subroutine
  end interface

end module

#ifdef __GFORTRAN__
#define IS_TRUSTED(array) wavepatch_gfortran_is_plain(array, storage_size(array), __GNUC__)
#else
#define IS_TRUSTED(array) .true._c_bool
#endif

#define MODULE_NAME wavepatch_add_int8
#define ELEMENT integer(c_int8_t)
#include "add_arrays_of_one_type.inc"

#define MODULE_NAME wavepatch_add_int16
#define ELEMENT integer(c_int16_t)
#include "add_arrays_of_one_type.inc"

#define MODULE_NAME wavepatch_add_int32
#define ELEMENT integer(c_int32_t)
#include "add_arrays_of_one_type.inc"

#define MODULE_NAME wavepatch_add_int64
#define ELEMENT integer(c_int64_t)
#include "add_arrays_of_one_type.inc"

#define MODULE_NAME wavepatch_add_real32
#define ELEMENT real(c_float)
#include "add_arrays_of_one_type.inc"

#define MODULE_NAME wavepatch_add_real64
#define ELEMENT real(c_double)
#include "add_arrays_of_one_type.inc"

#define MODULE_NAME wavepatch_add_complex_floats
#define ELEMENT complex(c_float)
#include "add_arrays_of_one_type.inc"

#define MODULE_NAME wavepatch_add_complex_doubles
#define ELEMENT complex(c_double)
#include "add_arrays_of_one_type.inc"

module wavepatch_add_arrays
  use wavepatch_add_int8
  use wavepatch_add_int16
  use wavepatch_add_int32
  use wavepatch_add_int64
  use wavepatch_add_real32
  use wavepatch_add_real64
  use wavepatch_add_complex_floats
  use wavepatch_add_complex_doubles
  implicit none
end module
