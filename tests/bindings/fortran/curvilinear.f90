module curvilinear
  use checks
  implicit none

contains

  !> The meshes of c/curvilinear.c, with an array for each coordinate.
  subroutine write_blocks()
    real, target :: xyz(4, 3, 6, 3), t(4, 3, 6), square(3, 2, 2)
    type(wavepatch_output) :: output
    type(wavepatch_output_curvilinear) :: mesh
    type(wavepatch_output_grid) :: block
    type(wavepatch_output_field) :: field
    integer :: i, j, k, k0, k1
    do concurrent(i=1:4, j=1:3, k=1:6)
      xyz(i, j, k, :) = real([i + k - 2, j - 1, 2*k - 2])
    end do
    t = labels(4, 3, 6)
    square = reshape([0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0], shape(square))
    call share(6, k0, k1)
    call wavepatch_begin_step(output, 0)
    call wavepatch_add_curvilinear(output, mesh, "duct")
    call wavepatch_set_attribute(mesh, "code", "Fortran")
    call wavepatch_add_block(mesh, block, [4, 3, 6], "solid")
    call wavepatch_add_field(block, field, "position", wavepatch_float32, components=3)
    do i = 1, 3
      call wavepatch_add_box(field, xyz(:, :, k0:k1, i), first=[1, 1, k0], component=i)
    end do
    call wavepatch_add_field(block, field, "T", wavepatch_float32)
    call wavepatch_add_box(field, t(:, :, k0:k1), first=[1, 1, k0])
    if (rank == 0) then
      call wavepatch_add_block(mesh, block, [2, 2], "flat")
      call wavepatch_add_field(block, field, "position", wavepatch_float32, components=3)
      call wavepatch_add_box(field, square, component_dim=1)
      call wavepatch_add_block(mesh, block, [4, 3, 1], "sheet")
      call wavepatch_add_field(block, field, "position", wavepatch_float32, components=3)
      call wavepatch_add_box(field, xyz(:, :, 2:2, :), component_dim=4)
      call wavepatch_add_grid(output, block, [2, 2], &
                              direction=reshape([0d0, 1d0, -1d0, 0d0], [2, 2]))
      call wavepatch_add_field(block, field, "turned", wavepatch_float32)
      call wavepatch_add_box(field, t(:2, :2, 1))
    end if
    call write_dataset("blocks.wvp", output)
  end subroutine

  subroutine read_blocks()
    type(wavepatch_step) :: step
    type(wavepatch_step_info) :: of_step
    type(wavepatch_curvilinear) :: mesh
    type(wavepatch_curvilinear_info) :: info
    type(wavepatch_block) :: block
    type(wavepatch_block_info) :: of_block
    type(wavepatch_field) :: field
    type(wavepatch_field_info) :: about
    integer, allocatable :: first(:, :), last(:, :)
    integer :: samples(3)
    real :: coarse(3, 2, 4), xyz(3, 2, 4, 3), ghosted(4, 3, 3), plane(4, 3)
    call open_last_step(step, "blocks.wvp")
    call wavepatch_inquire(step, of_step, status); call ok()
    call wavepatch_open(mesh, step, of_step%curvilinear_meshes, status); call ok()
    call wavepatch_inquire(mesh, info, status); call ok()
    call check(info%name == "duct" .and. info%blocks == 3, "the mesh")
    call wavepatch_open(block, mesh, 4, status); call refused("it has 3")
    call wavepatch_open(block, mesh, 1, status); call ok()
    call wavepatch_inquire(block, of_block, status); call ok()
    call check(all(of_block%points == [4, 3, 6]) .and. of_block%fields(2)%name == "T", "the block")

    call wavepatch_block_samples(block, wavepatch_point, 1, samples, status); call ok()
    call check(all(samples == shape(coarse)), "the size of level 1")
    call wavepatch_read_block(block, "T", coarse, status, level=1); call ok()
    call check(coarse(2, 1, 2) == 20002 .and. coarse(3, 2, 4) == 50203, "the last points")
    call wavepatch_read_block(block, "position", xyz, status, level=1, component_dim=4); call ok()
    call check(all(xyz(3, 2, 4, :) == [8, 2, 10]), "the last position")
    call wavepatch_read_block(block, "T", coarse, status, level=2)
    call refused("level 2 has (1:2, 1:2, 1:3)")
    call wavepatch_read_block(block, "T", ghosted, status, [1, 1, 3], ghosts=[0, 0, 1]); call ok()
    call check(ghosted(1, 1, 1) == 10000 .and. ghosted(4, 3, 3) == 30203, "ghost layers")
    call wavepatch_block_boxes_meeting(block, [0d0, 0d0, 9d0], [9d0, 2d0, 9.5d0], first, last, &
                                       status); call ok()
    call check(all(first(:, 1) == [1, 1, 5]) .and. all(last(:, 1) == [4, 3, 6]), "the boxes")
    call wavepatch_close(block)

    call wavepatch_open(block, mesh, "sheet", status); call ok()
    call wavepatch_read_block(block, "position", plane, status, component=1); call ok()
    call wavepatch_read_block(block, "position", ghosted(:, :, 1:1), status, component=1); call ok()
    call check(plane(4, 1) == 4 .and. all(plane == ghosted(:, :, 1)), "a sheet in 2D and in 3D")
    call wavepatch_close(block)
    call wavepatch_close(mesh)
    call wavepatch_close(step)

    call reopen(field, "blocks.wvp", "turned")
    call wavepatch_inquire(field, about, status); call ok()
    call check(all(about%direction(:, 1) == [0, 1, 0]), "the direction of x")
    call wavepatch_close(field)
  end subroutine

end module
