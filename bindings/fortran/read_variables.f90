! Reading variables, and attributes that are lists.
module wavepatch_read_variables
  use wavepatch_read_interfaces
  implicit none

  type :: wavepatch_variable_info
    character(:), allocatable :: name
    integer :: type = 0
    !> Empty for a single value.
    integer(c_int64_t), allocatable :: shape(:)
    type(wavepatch_attributes) :: attributes
  end type

  type, bind(c) :: c_variable_info
    type(c_ptr) :: name
    integer(c_int) :: type, is_text, axes
    type(c_ptr) :: shape
    integer(c_int64_t) :: count
    type(c_ptr) :: attributes
    integer(c_int64_t) :: reserved(16) = 0
  end type

  !> By the variable's name, or by its place from 1.
  interface wavepatch_inquire
    module procedure inquire_variable, inquire_variable_at
  end interface
  !> Into an allocatable array. An attribute that is no list gives one item.
  interface wavepatch_get_attribute
    module procedure get_texts, get_reals, get_integers
  end interface

  interface
    integer(c_int) function c_variable_inquire(step, name, info) &
        bind(c, name="wavepatch_variable_inquire")
      import
      type(c_ptr), value :: step
      character(kind=c_char), intent(in) :: name(*)
      type(c_variable_info), intent(out) :: info
    end function
    integer(c_int) function c_variable_inquire_at(step, index, info) &
        bind(c, name="wavepatch_variable_inquire_at")
      import
      type(c_ptr), value :: step
      integer(c_int), value :: index
      type(c_variable_info), intent(out) :: info
    end function
    integer(c_int) function c_read_variable(step, name, values) &
        bind(c, name="wavepatch_fortran_read_variable")
      import
      type(c_ptr), value :: step
      character(kind=c_char), intent(in) :: name(*)
      type(*), intent(inout) :: values(..)
    end function
    integer(c_int) function c_attribute_item(attributes, name, index, value) &
        bind(c, name="wavepatch_attribute_item")
      import
      type(c_ptr), value :: attributes
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), value :: index
      type(c_value), intent(out) :: value
    end function
  end interface

contains

  subroutine copy_variable_info(found, info)
    type(c_variable_info), intent(in) :: found
    type(wavepatch_variable_info), intent(out) :: info
    integer(c_int64_t), pointer :: sizes(:)
    info%name = from_c(found%name)
    info%type = found%type
    info%attributes%handle = found%attributes
    allocate (info%shape(found%axes))
    if (found%axes == 0) return
    call c_f_pointer(found%shape, sizes, [found%axes])
    info%shape(:) = sizes(found%axes:1:-1)
  end subroutine

  subroutine inquire_variable(step, name, info, status)
    type(wavepatch_step), intent(in) :: step
    character(*), intent(in) :: name
    type(wavepatch_variable_info), intent(out) :: info
    integer, intent(out) :: status
    type(c_variable_info) :: found
    status = c_variable_inquire(step%handle, to_c(name), found)
    if (status == wavepatch_ok) call copy_variable_info(found, info)
  end subroutine

  subroutine inquire_variable_at(step, index, info, status)
    type(wavepatch_step), intent(in) :: step
    integer, intent(in) :: index
    type(wavepatch_variable_info), intent(out) :: info
    integer, intent(out) :: status
    type(c_variable_info) :: found
    status = c_variable_inquire_at(step%handle, index - 1, found)
    if (status == wavepatch_ok) call copy_variable_info(found, info)
  end subroutine

  !> `values` has the variable's type and shape.
  subroutine wavepatch_read_variable(step, name, values, status)
    type(wavepatch_step), intent(in) :: step
    character(*), intent(in) :: name
    type(*), contiguous, intent(inout) :: values(..)
    integer, intent(out) :: status
    status = c_read_variable(step%handle, to_c(name), values)
  end subroutine

  subroutine get_items(attributes, name, kinds, wanted, items, status)
    type(wavepatch_attributes), intent(in) :: attributes
    character(*), intent(in) :: name, wanted
    integer(c_int), intent(in) :: kinds(:)
    type(c_value), allocatable, intent(out) :: items(:)
    integer, intent(out) :: status
    type(c_value) :: found
    integer(c_int64_t) :: i
    call get(attributes, name, kinds, wanted, found, status)
    if (status /= wavepatch_ok) return
    allocate (items(merge(found%integer, 1_c_int64_t, found%kind >= kind_text_list)))
    do i = 1, size(items)
      status = c_attribute_item(attributes%handle, to_c(name), i - 1, items(i))
    end do
  end subroutine

  subroutine get_texts(attributes, name, value, status)
    type(wavepatch_attributes), intent(in) :: attributes
    character(*), intent(in) :: name
    character(:), allocatable, intent(inout) :: value(:)
    integer, intent(out) :: status
    type(c_value), allocatable :: items(:)
    integer :: i, longest
    call get_items(attributes, name, [kind_text, kind_text_list], "text", items, status)
    if (status /= wavepatch_ok) return
    longest = 0
    do i = 1, size(items)
      longest = max(longest, int(c_strlen(items(i)%text)))
    end do
    if (allocated(value)) deallocate (value)
    allocate (character(longest) :: value(size(items)))
    do i = 1, size(items)
      value(i) = from_c(items(i)%text)
    end do
  end subroutine

  subroutine get_reals(attributes, name, value, status)
    type(wavepatch_attributes), intent(in) :: attributes
    character(*), intent(in) :: name
    real(c_double), allocatable, intent(inout) :: value(:)
    integer, intent(out) :: status
    type(c_value), allocatable :: items(:)
    call get_items(attributes, name, [kind_real, kind_integer, kind_real_list, kind_integer_list], &
                   "numbers", items, status)
    if (status == wavepatch_ok) value = items%real
  end subroutine

  subroutine get_integers(attributes, name, value, status)
    type(wavepatch_attributes), intent(in) :: attributes
    character(*), intent(in) :: name
    integer(c_int64_t), allocatable, intent(inout) :: value(:)
    integer, intent(out) :: status
    type(c_value), allocatable :: items(:)
    call get_items(attributes, name, [kind_integer, kind_integer_list], "integers", items, status)
    if (status == wavepatch_ok) value = items%integer
  end subroutine

end module
