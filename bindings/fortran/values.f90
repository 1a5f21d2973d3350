! Constants, text, values and attributes: what reading and writing share.
module wavepatch_values
  use, intrinsic :: iso_c_binding
  implicit none

  ! The enumerations of wavepatch.h.
  enum, bind(c)
    enumerator :: wavepatch_ok, wavepatch_invalid_argument, wavepatch_not_found, wavepatch_exists
    enumerator :: wavepatch_io, wavepatch_damaged, wavepatch_unsupported, wavepatch_out_of_memory
    enumerator :: wavepatch_stale, wavepatch_busy
  end enum
  enum, bind(c)
    enumerator :: wavepatch_int8, wavepatch_uint8, wavepatch_int16, wavepatch_uint16
    enumerator :: wavepatch_int32, wavepatch_uint32, wavepatch_int64, wavepatch_uint64
    enumerator :: wavepatch_float32, wavepatch_float64, wavepatch_complex64, wavepatch_complex128
  end enum
  enum, bind(c)
    enumerator :: wavepatch_point, wavepatch_cell
  end enum
  enum, bind(c)
    enumerator :: kind_none, kind_text, kind_real, kind_integer, kind_unsigned
    enumerator :: kind_text_list, kind_real_list, kind_integer_list
  end enum

  type, bind(c) :: c_value
    integer(c_int) :: kind = kind_none
    type(c_ptr) :: text = c_null_ptr
    real(c_double) :: real = 0
    integer(c_int64_t) :: integer = 0
  end type

  type, bind(c) :: c_geometry
    integer(c_int64_t) :: points(3) = 1
    real(c_double) :: origin(3) = 0, spacing(3) = 1
    type(c_ptr) :: coordinates(3) = c_null_ptr
    integer(c_int) :: dimensions = 3
    !> C lists it row by row, so this is the transpose.
    real(c_double) :: direction(3, 3) = reshape([1, 0, 0, 0, 1, 0, 0, 0, 1], [3, 3])
    integer(c_int64_t) :: reserved(7) = 0
  end type

  type, bind(c) :: c_box
    integer(c_int64_t) :: lo(3) = 0, hi(3) = 1
  end type

  type, bind(c) :: c_amr_geometry
    type(c_box) :: domain
    real(c_double) :: origin(3) = 0, spacing(3) = 1
    integer(c_int) :: refinements = 1
    type(c_ptr) :: ratios = c_null_ptr
    integer(c_int) :: dimensions = 3
    integer(c_int64_t) :: reserved(16) = 0
  end type

  type, bind(c) :: c_unstructured_options
    integer(c_int) :: is_poly_data = 0
    type(c_ptr) :: point_id_name = c_null_ptr, cell_id_name = c_null_ptr
    integer(c_int64_t) :: reserved(16) = 0
  end type

  !> Valid while what they belong to is open.
  type :: wavepatch_attributes
    type(c_ptr) :: handle = c_null_ptr
  end type

  !> Into allocatable text, a real(real64) or an integer(int64).
  interface wavepatch_get_attribute
    module procedure get_text, get_real, get_integer
  end interface

  interface
    integer(c_int) function c_reject(message) bind(c, name="wavepatch_fortran_reject")
      import
      character(kind=c_char), intent(in) :: message(*)
    end function
    type(c_ptr) function c_message() bind(c, name="wavepatch_message")
      import
    end function
    integer(c_size_t) function c_strlen(text) bind(c, name="strlen")
      import
      type(c_ptr), value :: text
    end function
    pure integer(c_int64_t) function c_attribute_count(attributes) &
        bind(c, name="wavepatch_attribute_count")
      import
      type(c_ptr), value :: attributes
    end function
    integer(c_int) function c_attribute_at(attributes, index, name, value) &
        bind(c, name="wavepatch_attribute_at")
      import
      type(c_ptr), value :: attributes
      integer(c_int64_t), value :: index
      type(c_ptr), intent(out) :: name
      type(c_value), intent(out) :: value
    end function
    integer(c_int) function c_attribute(attributes, name, value) bind(c, name="wavepatch_attribute")
      import
      type(c_ptr), value :: attributes
      character(kind=c_char), intent(in) :: name(*)
      type(c_value), intent(out) :: value
    end function
  end interface

contains

  !> Without trailing blanks, and empty if it is absent.
  function to_c(text)
    character(*), intent(in), optional :: text
    character(:, c_char), allocatable :: to_c
    to_c = c_null_char
    if (present(text)) to_c = trim(text)//c_null_char
  end function

  function from_c(pointer) result(text)
    type(c_ptr), intent(in) :: pointer
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    text = ""
    if (.not. c_associated(pointer)) return
    call c_f_pointer(pointer, letters, [c_strlen(pointer)])
    text = transfer(letters, repeat(" ", size(letters)))
  end function

  !> Of no kind, unless it is an integer or a real.
  type(c_value) function to_number(given) result(value)
    class(*), intent(in) :: given
    value = c_value()
    select type (given)
    type is (integer(c_int8_t)); value = c_value(kind_integer, integer=given)
    type is (integer(c_int16_t)); value = c_value(kind_integer, integer=given)
    type is (integer(c_int32_t)); value = c_value(kind_integer, integer=given)
    type is (integer(c_int64_t)); value = c_value(kind_integer, integer=given)
    type is (real(c_float)); value = c_value(kind_real, real=given)
    type is (real(c_double)); value = c_value(kind_real, real=given)
    end select
  end function

  !> The cause of this thread's latest failure.
  function wavepatch_message() result(text)
    character(:), allocatable :: text
    text = from_c(c_message())
  end function

  pure integer function wavepatch_attribute_count(attributes)
    type(wavepatch_attributes), intent(in) :: attributes
    wavepatch_attribute_count = int(c_attribute_count(attributes%handle))
  end function

  !> Empty if there is no attribute at that place, which counts from 1.
  function wavepatch_attribute_name(attributes, index) result(name)
    type(wavepatch_attributes), intent(in) :: attributes
    integer, intent(in) :: index
    character(:), allocatable :: name
    type(c_ptr) :: text
    type(c_value) :: value
    name = ""
    if (c_attribute_at(attributes%handle, index - 1_c_int64_t, text, value) == wavepatch_ok) then
      name = from_c(text)
    end if
  end function

  subroutine get(attributes, name, kinds, wanted, value, status)
    type(wavepatch_attributes), intent(in) :: attributes
    character(*), intent(in) :: name, wanted
    integer(c_int), intent(in) :: kinds(:)
    type(c_value), intent(out) :: value
    integer, intent(out) :: status
    status = c_attribute(attributes%handle, to_c(name), value)
    if (status == wavepatch_ok .and. all(kinds /= value%kind)) then
      status = c_reject(to_c("attribute '"//trim(name)//"' is not "//wanted))
    end if
  end subroutine

  subroutine get_text(attributes, name, value, status)
    type(wavepatch_attributes), intent(in) :: attributes
    character(*), intent(in) :: name
    character(:), allocatable, intent(inout) :: value
    integer, intent(out) :: status
    type(c_value) :: found
    call get(attributes, name, [kind_text], "text", found, status)
    if (status == wavepatch_ok) value = from_c(found%text)
  end subroutine

  subroutine get_real(attributes, name, value, status)
    type(wavepatch_attributes), intent(in) :: attributes
    character(*), intent(in) :: name
    real(c_double), intent(inout) :: value
    integer, intent(out) :: status
    type(c_value) :: found
    call get(attributes, name, [kind_real, kind_integer], "a number", found, status)
    if (status == wavepatch_ok) value = found%real
  end subroutine

  subroutine get_integer(attributes, name, value, status)
    type(wavepatch_attributes), intent(in) :: attributes
    character(*), intent(in) :: name
    integer(c_int64_t), intent(inout) :: value
    integer, intent(out) :: status
    type(c_value) :: found
    call get(attributes, name, [kind_integer], "an integer", found, status)
    if (status == wavepatch_ok) value = found%integer
  end subroutine

end module
