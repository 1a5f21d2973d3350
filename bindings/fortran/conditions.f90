! What queries of particles and of cells have in common.
module wavepatch_conditions
  use wavepatch_read_interfaces
  implicit none

  !> In place of a component: the Euclidean norm of all of them.
  integer, parameter :: wavepatch_magnitude = 0

  type :: wavepatch_filter
    private
    ! Longer than any name. If it were allocatable, gfortran would leak it in array constructors.
    character(4098, c_char) :: field = c_null_char
    type(c_value) :: min, max, component
  end type

  !> What a query in C points to.
  type :: query_lists
    type(c_filter), allocatable :: filters(:)
    type(wavepatch_filter), allocatable :: texts(:)
    type(c_ptr), allocatable :: fields(:)
  end type

contains

  !> Keeps the particles or cells with a value from `min` to `max`, both included: integers or
  !> reals.
  !> A field of several components needs `component`: from 1, or wavepatch_magnitude.
  type(wavepatch_filter) function wavepatch_where(field, min, max, component) result(filter)
    character(*), intent(in) :: field
    class(*), intent(in), optional :: min, max
    integer, intent(in), optional :: component
    filter%field = to_c(field)
    filter%field(len(filter%field):) = c_null_char
    if (present(min)) filter%min = to_limit(min)
    if (present(max)) filter%max = to_limit(max)
    if (present(component)) filter%component = to_number(component - 1)
  end function

  !> What is no number must not pass for a limit that was left out.
  type(c_value) function to_limit(given) result(limit)
    class(*), intent(in) :: given
    limit = to_number(given)
    if (limit%kind == kind_none) limit%kind = -1
  end function

  !> Changes `status` only if it fails.
  subroutine set_corner(corner, given, status)
    real(c_double), intent(inout) :: corner(3)
    real(c_double), intent(in), optional :: given(:)
    integer, intent(inout) :: status
    if (.not. present(given)) return
    if (size(given) == 2 .or. size(given) == 3) then
      corner(:size(given)) = given
    else
      status = c_reject(to_c("lower and upper have 2 or 3 coordinates"))
    end if
  end subroutine

  subroutine list_filters(filters, lists, first, count)
    type(wavepatch_filter), intent(in), target :: filters(:)
    type(query_lists), intent(inout), target :: lists
    type(c_ptr), intent(inout) :: first
    integer(c_int), intent(out) :: count
    integer :: i
    count = size(filters)
    allocate (lists%filters(count))
    do i = 1, count
      lists%filters(i) = c_filter(c_loc(filters(i)%field), filters(i)%min, filters(i)%max, &
                                  filters(i)%component)
    end do
    if (count > 0) first = c_loc(lists%filters)
  end subroutine

  subroutine list_names(fields, lists, first, count)
    character(*), intent(in) :: fields(:)
    type(query_lists), intent(inout), target :: lists
    type(c_ptr), intent(inout) :: first
    integer(c_int), intent(out) :: count
    integer :: i
    count = size(fields)
    allocate (lists%texts(count), lists%fields(count))
    do i = 1, count
      lists%texts(i) = wavepatch_where(fields(i))
      lists%fields(i) = c_loc(lists%texts(i)%field)
    end do
    if (count > 0) first = c_loc(lists%fields)
  end subroutine

end module
