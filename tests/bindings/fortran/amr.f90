module amr
  use checks
  implicit none

contains

  !> The mesh of c/amr.c, with a vector whose components are added one by one.
  subroutine write_amr()
    real, target :: coarse(4, 3), fine(0:5, 0:5), faces(5, 4, 0:1)
    type(wavepatch_output) :: output
    type(wavepatch_output_amr) :: mesh
    type(wavepatch_output_field) :: rho, flux, pair
    integer :: i
    coarse = reshape([(real(i), i=0, 11)], shape(coarse))
    fine = reshape([(real(100 + i), i=0, 35)], shape(fine))
    faces = reshape([(real(-i), i=0, 39)], shape(faces))
    call wavepatch_begin_step(output, 0)
    call wavepatch_add_amr(output, mesh, [4, 3], reshape([2, 4], [2, 1]), origin=[1d0, 2d0], &
                           name="gas")
    call wavepatch_set_attribute(mesh, "code", "Fortran")
    call wavepatch_add_field(mesh, rho, "rho", wavepatch_float32)
    call wavepatch_add_field(mesh, flux, "flux", wavepatch_float32, nodal=[.true., .false.])
    call wavepatch_add_field(mesh, pair, "pair", wavepatch_float32, components=2)
    if (rank == 0) then
      call wavepatch_add_box(rho, coarse, refinement=0)
      call wavepatch_add_box(flux, faces(:, :3, 0), refinement=0)
      do i = 1, 2
        call wavepatch_add_box(pair, coarse, component=i, refinement=0)
      end do
    end if
    if (rank == ranks - 1) then
      call wavepatch_add_box(rho, fine, first=[3, 5], ghosts=[1, 1], refinement=1)
      call wavepatch_add_box(flux, faces(:, :, 1), first=[3, 5], refinement=1)
      call wavepatch_add_box(pair, faces(:4, :, :), first=[3, 5], component_dim=3, refinement=1)
    end if
    call write_dataset("amr.wvp", output)
  end subroutine

  subroutine read_amr()
    type(wavepatch_step) :: step
    type(wavepatch_step_info) :: of_step
    type(wavepatch_amr) :: mesh
    type(wavepatch_amr_info) :: info
    type(wavepatch_amr_field) :: field
    type(wavepatch_field_info) :: about
    integer, allocatable :: first(:, :), last(:, :)
    real :: ghosted(0:5, 0:5), pair(2, 4, 4)
    call open_last_step(step, "amr.wvp")
    call wavepatch_inquire(step, of_step, status); call ok()
    call wavepatch_open(mesh, step, of_step%amr_meshes, status); call ok()
    call wavepatch_inquire(mesh, info, status); call ok()
    call check(info%name == "gas" .and. info%fields == 3 .and. all(info%ratios(:, 1) == [2, 4]), &
               "the mesh")
    call wavepatch_amr_boxes(mesh, 1, first, last, status); call ok()
    call check(all(first(:, 1) == [3, 5]) .and. all(last(:, 1) == [6, 8]), "the boxes")

    call wavepatch_open(field, mesh, "rho", status); call ok()
    call wavepatch_read_amr(field, 1, ghosted, status, first(:, 1), ghosts=[1, 1]); call ok()
    call check(all(ghosted(:, 1) == [4, 107, 108, 109, 110, 7]), "ghost cells from refinement 0")
    call wavepatch_read_amr(field, 0, ghosted, status); call refused("refinement 0 has (1:4, 1:3)")
    call wavepatch_close(field)
    call wavepatch_open(field, mesh, "pair", status); call ok()
    call wavepatch_read_amr(field, 1, pair, status, first(:, 1), component_dim=1); call ok()
    call check(all(pair(:, 2, 1) == [-1, -21]), "components")
    call wavepatch_close(field)
    call wavepatch_open(field, mesh, "flux", status); call ok()
    call wavepatch_inquire(field, about, status); call ok()
    call check(about%nodal(1) .and. .not. about%nodal(2) .and. about%samples(1) == 5, "faces")
    call wavepatch_close(field)
    call wavepatch_close(mesh)
    call wavepatch_close(step)
  end subroutine

end module
