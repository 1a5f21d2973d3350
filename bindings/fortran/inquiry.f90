! What datasets, steps, fields and particle sets say about themselves.
module wavepatch_inquiry
  use wavepatch_read_interfaces
  implicit none

  type :: wavepatch_dataset_info
    integer(c_int64_t), allocatable :: numbers(:)
    real(c_double), allocatable :: times(:)
    integer(c_int64_t) :: bytes_read = 0
    type(wavepatch_attributes) :: attributes
  end type

  type :: wavepatch_step_info
    integer(c_int64_t) :: number = 0
    real(c_double) :: time = 0
    integer :: fields = 0, particle_sets = 0
    type(wavepatch_attributes) :: attributes
    integer :: amr_meshes = 0, curvilinear_meshes = 0, unstructured_meshes = 0, variables = 0
  end type

  type :: wavepatch_field_info
    character(:), allocatable :: name
    integer :: type = 0, components = 0
    !> Per component: the largest error, and the lowest and the highest value.
    real(c_double), allocatable :: tolerance(:), range(:, :)
    !> Allocated if there is one.
    real(c_double), allocatable :: fill
    type(wavepatch_attributes) :: attributes
    ! The rest is of grids, of blocks, and of refinement 0 of AMR meshes. A field of an unstructured
    ! mesh has only its centering.
    character(:), allocatable :: grid
    integer :: dimensions = 0, centering = 0, max_level = 0
    !> `samples` counts points or cells, as the field has them.
    integer :: points(3) = 0, samples(3) = 0
    real(c_double) :: origin(3) = 0, spacing(3) = 0
    !> Allocated for rectilinear axes.
    real(c_double), allocatable :: x(:), y(:), z(:)
    !> In an AMR mesh, the axes along which the samples lie between the cells.
    logical :: nodal(3) = .false.
    !> `direction(:, a)` is where axis a of the grid points in the world.
    real(c_double) :: direction(3, 3) = 0
    !> Each pair of components is a complex number.
    logical :: is_complex = .false.
    !> If above 0, each value is also within this fraction of its own magnitude.
    real(c_double) :: pointwise_tolerance = 0
  end type

  type :: wavepatch_particle_set_info
    character(:), allocatable :: name
    integer(c_int64_t) :: count = 0
    type(wavepatch_field_info), allocatable :: fields(:)
    type(wavepatch_attributes) :: attributes
  end type

  interface wavepatch_inquire
    module procedure inquire_dataset, inquire_step, inquire_field, inquire_particle_set
  end interface

contains

  subroutine inquire_dataset(dataset, info, status)
    type(wavepatch_dataset), intent(in) :: dataset
    type(wavepatch_dataset_info), intent(out) :: info
    integer, intent(out) :: status
    type(c_dataset_info), target :: found
    status = c_dataset_inquire(dataset%handle, c_loc(found))
    if (status /= wavepatch_ok) return
    info%bytes_read = found%bytes_read
    info%attributes%handle = found%attributes
    allocate (info%numbers(found%steps), info%times(found%steps))
    status = c_dataset_steps(dataset%handle, found%steps, info%numbers, info%times)
  end subroutine

  subroutine inquire_step(step, info, status)
    type(wavepatch_step), intent(in) :: step
    type(wavepatch_step_info), intent(out) :: info
    integer, intent(out) :: status
    type(c_step_info), target :: found
    status = c_step_inquire(step%handle, c_loc(found))
    if (status /= wavepatch_ok) return
    info = wavepatch_step_info(found%number, found%time, found%fields, found%particle_sets, &
                               wavepatch_attributes(found%attributes), found%amr_meshes, &
                               found%curvilinear_meshes, found%unstructured_meshes, found%variables)
  end subroutine

  subroutine inquire_field(field, info, status)
    type(wavepatch_field), intent(in) :: field
    type(wavepatch_field_info), intent(out) :: info
    integer, intent(out) :: status
    type(c_field_info), target :: found
    status = c_field_inquire(field%handle, c_loc(found))
    if (status == wavepatch_ok) call copy_field_info(found, info)
  end subroutine

  subroutine inquire_particle_set(set, info, status)
    type(wavepatch_particle_set), intent(in) :: set
    type(wavepatch_particle_set_info), intent(out) :: info
    integer, intent(out) :: status
    type(c_particle_set_info), target :: found
    status = c_particle_set_inquire(set%handle, c_loc(found))
    if (status /= wavepatch_ok) return
    info%name = from_c(found%name)
    info%count = found%count
    info%attributes%handle = found%attributes
    call list_fields(c_particle_field_inquire, set%handle, found%fields, info%fields, status)
  end subroutine

  subroutine list_fields(inquire_at, owner, count, fields, status)
    procedure(c_inquire_field_at) :: inquire_at
    type(c_ptr), intent(in) :: owner
    integer, intent(in) :: count
    type(wavepatch_field_info), allocatable, intent(out) :: fields(:)
    integer, intent(out) :: status
    type(c_field_info) :: field
    integer :: i
    status = wavepatch_ok
    allocate (fields(count))
    do i = 1, count
      status = inquire_at(owner, i - 1, field)
      if (status /= wavepatch_ok) return
      call copy_field_info(field, fields(i))
    end do
  end subroutine

  subroutine copy_reals(pointer, count, reals)
    type(c_ptr), intent(in) :: pointer
    integer, intent(in) :: count
    real(c_double), allocatable, intent(out) :: reals(:)
    real(c_double), pointer :: found(:)
    if (.not. c_associated(pointer)) return
    call c_f_pointer(pointer, found, [count])
    reals = found
  end subroutine

  subroutine copy_field_info(found, info)
    type(c_field_info), intent(in) :: found
    type(wavepatch_field_info), intent(out) :: info
    real(c_double), allocatable :: ends(:)
    info%name = from_c(found%name)
    info%type = found%type
    info%components = found%components
    info%is_complex = found%is_complex /= 0
    info%pointwise_tolerance = found%pointwise_tolerance
    call copy_reals(found%tolerance, found%components, info%tolerance)
    call copy_reals(found%range, 2*found%components, ends)
    if (allocated(ends)) info%range = reshape(ends, [2, found%components])
    if (found%fill%kind /= kind_none) info%fill = found%fill%real
    info%attributes%handle = found%attributes
    info%grid = from_c(found%grid)
    info%dimensions = found%geometry%dimensions
    info%centering = found%centering
    info%max_level = found%max_level
    info%points = int(found%geometry%points)
    info%samples = int(found%hi - found%lo)
    info%nodal = btest(found%nodal, [0, 1, 2])
    info%origin = found%geometry%origin
    info%spacing = found%geometry%spacing
    info%direction = transpose(found%geometry%direction)
    call copy_reals(found%geometry%coordinates(1), info%points(1), info%x)
    call copy_reals(found%geometry%coordinates(2), info%points(2), info%y)
    call copy_reals(found%geometry%coordinates(3), info%points(3), info%z)
  end subroutine

end module
