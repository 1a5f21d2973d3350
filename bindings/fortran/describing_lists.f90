! Setting attributes that are arrays of text, integers or reals.
module wavepatch_describing_lists
  use wavepatch_write_interfaces
  use wavepatch_describing_amr, only: wavepatch_output_amr, c_set_amr_attribute
  use wavepatch_describing_curvilinear, only: wavepatch_output_curvilinear, &
    c_set_curvilinear_attribute
  use wavepatch_describing_unstructured, only: wavepatch_output_unstructured, &
    c_set_unstructured_attribute
  implicit none

  interface wavepatch_set_attribute
    module procedure set_dataset_list, set_step_list, set_particles_list, set_field_list
    module procedure set_amr_list, set_curvilinear_list, set_unstructured_list
  end interface

contains

  subroutine set_list(setter, handle, name, value)
    procedure(c_set) :: setter
    type(c_ptr), intent(in) :: handle
    character(*), intent(in) :: name
    class(*), intent(in) :: value(:)
    ! One longer, since an empty array has no address.
    real(c_double), target :: reals(size(value) + 1)
    integer(c_int64_t), target :: integers(size(value) + 1)
    type(c_value) :: list
    integer :: n, remembered
    n = size(value)
    list = c_value(kind_integer_list, c_loc(integers), integer=n)
    select type (value)
    type is (integer(c_int8_t)); integers(:n) = value
    type is (integer(c_int16_t)); integers(:n) = value
    type is (integer(c_int32_t)); integers(:n) = value
    type is (integer(c_int64_t)); integers(:n) = value
    type is (real(c_float)); reals(:n) = value; list%kind = kind_real_list
    type is (real(c_double)); reals(:n) = value; list%kind = kind_real_list
    type is (character(*)); call set_texts(setter, handle, name, value); return
    class default; list%kind = kind_none
    end select
    if (list%kind == kind_real_list) list%text = c_loc(reals)
    remembered = setter(handle, to_c(name), list)
  end subroutine

  subroutine set_texts(setter, handle, name, value)
    procedure(c_set) :: setter
    type(c_ptr), intent(in) :: handle
    character(*), intent(in) :: name, value(:)
    character(len(value) + 1, c_char), target :: texts(size(value))
    type(c_ptr), target :: starts(size(value) + 1)
    integer :: i, remembered
    do i = 1, size(value)
      texts(i) = to_c(value(i))
      starts(i) = c_loc(texts(i) (1:1))
    end do
    remembered = setter(handle, to_c(name), &
                        c_value(kind_text_list, c_loc(starts), integer=size(value)))
  end subroutine

  subroutine set_dataset_list(options, name, value)
    type(wavepatch_options), intent(inout) :: options
    character(*), intent(in) :: name
    class(*), intent(in) :: value(:)
    integer :: status
    status = wavepatch_ok
    if (.not. c_associated(options%handle)) status = c_options_create(options%handle)
    if (status == wavepatch_ok) call set_list(c_set_dataset_attribute, options%handle, name, value)
  end subroutine

  subroutine set_step_list(output, name, value)
    type(wavepatch_output), intent(in) :: output
    character(*), intent(in) :: name
    class(*), intent(in) :: value(:)
    call set_list(c_set_step_attribute, output%handle, name, value)
  end subroutine

  subroutine set_particles_list(particles, name, value)
    type(wavepatch_output_particles), intent(in) :: particles
    character(*), intent(in) :: name
    class(*), intent(in) :: value(:)
    call set_list(c_set_particles_attribute, particles%handle, name, value)
  end subroutine

  subroutine set_field_list(field, name, value)
    type(wavepatch_output_field), intent(in) :: field
    character(*), intent(in) :: name
    class(*), intent(in) :: value(:)
    call set_list(c_set_field_attribute, field%handle, name, value)
  end subroutine

  subroutine set_amr_list(mesh, name, value)
    type(wavepatch_output_amr), intent(in) :: mesh
    character(*), intent(in) :: name
    class(*), intent(in) :: value(:)
    call set_list(c_set_amr_attribute, mesh%handle, name, value)
  end subroutine

  subroutine set_curvilinear_list(mesh, name, value)
    type(wavepatch_output_curvilinear), intent(in) :: mesh
    character(*), intent(in) :: name
    class(*), intent(in) :: value(:)
    call set_list(c_set_curvilinear_attribute, mesh%handle, name, value)
  end subroutine

  subroutine set_unstructured_list(mesh, name, value)
    type(wavepatch_output_unstructured), intent(in) :: mesh
    character(*), intent(in) :: name
    class(*), intent(in) :: value(:)
    call set_list(c_set_unstructured_attribute, mesh%handle, name, value)
  end subroutine

end module
