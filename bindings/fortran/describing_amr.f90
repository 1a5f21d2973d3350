! Describing AMR meshes. As for grids, the collective call reports the first failure.
module wavepatch_describing_amr
  use wavepatch_write_interfaces
  use wavepatch_describing, only: given_or, set
  implicit none

  type :: wavepatch_output_amr
    type(c_ptr) :: handle = c_null_ptr
    type(c_ptr), private :: output = c_null_ptr
    integer, private :: dimensions = 0
  end type

  interface wavepatch_set_attribute
    module procedure set_amr_attribute
  end interface
  interface wavepatch_add_field
    module procedure add_amr_field
  end interface

  procedure(c_set), bind(c, name="wavepatch_set_amr_attribute") :: c_set_amr_attribute
  interface
    integer(c_int) function c_add_amr(output, name, geometry, mesh) &
        bind(c, name="wavepatch_add_amr")
      import
      type(c_ptr), value :: output
      character(kind=c_char), intent(in) :: name(*)
      type(c_amr_geometry), intent(in) :: geometry
      type(c_ptr), intent(out) :: mesh
    end function
    integer(c_int) function c_add_amr_field(mesh, name, type, components, nodal, field) &
        bind(c, name="wavepatch_add_amr_field")
      import
      type(c_ptr), value :: mesh
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: type, components, nodal
      type(c_ptr), intent(out) :: field
    end function
  end interface

contains

  !> `cells` has 2 or 3 entries, and `first` is the first cell of refinement 0. `ratios(:, r)` are
  !> those of refinement r to the one before it.
  subroutine wavepatch_add_amr(output, mesh, cells, ratios, origin, spacing, first, name)
    type(wavepatch_output), intent(in) :: output
    type(wavepatch_output_amr), intent(out) :: mesh
    integer, intent(in) :: cells(:), ratios(:, :)
    real(c_double), intent(in), optional :: origin(:), spacing(:)
    integer, intent(in), optional :: first(:)
    character(*), intent(in), optional :: name
    type(c_amr_geometry) :: geometry
    integer(c_int64_t), target :: by_axis(3, size(ratios, 2) + 1)
    integer :: axes, remembered
    logical :: fit
    axes = size(cells)
    fit = (axes == 2 .or. axes == 3) .and. size(ratios, 1) == axes
    if (present(origin)) fit = fit .and. size(origin) == axes
    if (present(spacing)) fit = fit .and. size(spacing) == axes
    if (present(first)) fit = fit .and. size(first) == axes
    if (.not. fit) then
      call c_reject_output(output%handle, to_c("an AMR mesh's cells, ratios(:, r), origin, "// &
                                               "spacing and first have 2 entries each, or 3"))
      return
    end if
    by_axis = 1
    by_axis(:axes, :size(ratios, 2)) = ratios
    geometry%ratios = c_loc(by_axis)
    geometry%refinements = size(ratios, 2) + 1
    geometry%dimensions = axes
    if (present(first)) geometry%domain%lo(:axes) = first - 1_c_int64_t
    geometry%domain%hi(:axes) = geometry%domain%lo(:axes) + cells
    if (present(origin)) geometry%origin(:axes) = origin
    if (present(spacing)) geometry%spacing(:axes) = spacing
    remembered = c_add_amr(output%handle, to_c(name), geometry, mesh%handle)
    mesh%output = output%handle
    mesh%dimensions = axes
  end subroutine

  !> The samples are on the cells, except along the axes that are `nodal`.
  subroutine add_amr_field(mesh, field, name, type, components, nodal)
    type(wavepatch_output_amr), intent(in) :: mesh
    type(wavepatch_output_field), intent(out) :: field
    character(*), intent(in) :: name
    integer, intent(in) :: type
    integer, intent(in), optional :: components
    logical, intent(in), optional :: nodal(:)
    integer :: bits, axis, remembered
    bits = 0
    if (present(nodal)) then
      if (size(nodal) /= mesh%dimensions) then
        call c_reject_output(mesh%output, to_c("a field's nodal has an entry per axis"))
        return
      end if
      bits = sum([(2**(axis - 1), axis=1, size(nodal))], mask=nodal)
    end if
    remembered = c_add_amr_field(mesh%handle, to_c(name), type, given_or(components, 1), bits, &
                                 field%handle)
  end subroutine

  subroutine set_amr_attribute(mesh, name, value)
    type(wavepatch_output_amr), intent(in) :: mesh
    character(*), intent(in) :: name
    class(*), intent(in) :: value
    call set(c_set_amr_attribute, mesh%handle, name, value)
  end subroutine

end module
