module unstructured
  use checks
  implicit none

  integer, parameter :: faces(*) = [4, 3, 1, 3, 2, 3, 1, 2, 4, 3, 2, 3, 4, 3, 3, 1, 4]
  real, target :: tips(3, 4) = reshape([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1], [3, 4])

contains

  subroutine add_tips(mesh)
    type(wavepatch_output_unstructured), intent(in) :: mesh
    type(wavepatch_output_field) :: field
    call wavepatch_add_field(mesh, field, "position", wavepatch_float32, components=3)
    call wavepatch_add_array(field, tips, component_dim=1)
  end subroutine

  !> The meshes of c/unstructured.c. The piece's arrays are a section, a member and an expression.
  subroutine write_cells()
    type :: node
      real(real64) :: weight = 1
      integer(int64) :: id = 0
    end type
    type(node) :: nodes(14)
    real(real64), target :: position(2, 14)
    real, target :: c(6)
    integer :: corners(5, 6), first, last, cells, points, i
    type(wavepatch_output) :: output
    type(wavepatch_output_unstructured) :: mesh
    type(wavepatch_output_field) :: field
    call share(6, first, last)
    cells = min(last + 1, 6) - first + 1
    points = 2*cells + 2
    do i = 1, points
      position(:, i) = [first - 1 + (i - 1)/2, mod(i - 1, 2)]
      nodes(i)%id = 97 + 2*first + i
    end do
    do i = 1, cells
      corners(:, i) = [2*i - 1, 2*i + 1, 2*i + 2, 2*i, -1]
      c(i) = real(first + i - 2)
    end do
    call wavepatch_begin_step(output, 0)
    call wavepatch_add_unstructured(output, mesh, "strip", is_poly_data=.true., &
                                    point_id_name="node")
    call wavepatch_set_attribute(mesh, "code", "Fortran")
    call wavepatch_add_piece(mesh, points, corners(:4, :cells), cell_type=wavepatch_quad, &
                             point_ids=nodes(:points)%id, ghost_cells=c(:cells) >= last)
    call wavepatch_add_field(mesh, field, "position", wavepatch_float64, components=2)
    call wavepatch_add_array(field, position(:, :points), component_dim=1)
    call wavepatch_add_field(mesh, field, "c", wavepatch_float32, centering=wavepatch_cell)
    call wavepatch_add_array(field, c(:cells))
    if (rank == ranks - 1) then
      call wavepatch_add_unstructured(output, mesh, "mixed")
      call wavepatch_add_piece(mesh, 4_int64, int([1, 2, 3, 1, 2, 3, 4], int64), faces=faces, &
                               cell_types=[wavepatch_triangle, wavepatch_polyhedron], &
                               offsets=[1, 4, 8])
      call add_tips(mesh)
    end if
    call write_dataset("cells.wvp", output)
  end subroutine

  subroutine read_cells()
    type(wavepatch_step) :: step
    type(wavepatch_unstructured) :: mesh
    type(wavepatch_unstructured_info) :: info
    type(wavepatch_cells) :: cells
    real(real64) :: position(2, 6)
    real :: c(2)
    call open_last_step(step, "cells.wvp")
    call wavepatch_open(mesh, step, "strip", status); call ok()
    call wavepatch_inquire(mesh, info, status); call ok()
    call check(info%points == 14 .and. info%is_poly_data .and. info%point_id_name == "node" .and. &
               info%cell_id_name == "" .and. info%fields(2)%centering == wavepatch_cell, "the mesh")
    call check(wavepatch_cell_count(mesh, wavepatch_quad) == 6, "the number of quads")
    call wavepatch_read_cells(mesh, cells, status, lower=[3.5d0, 0d0], fields=["c"], &
                              filters=[wavepatch_where("c", max=4)]); call ok()
    call check(all(cells%connectivity == [1, 3, 4, 2, 3, 5, 6, 4]) .and. cells%points == 6 .and. &
               all(cells%cell_numbers == [4, 5]) .and. cells%point_ids(1) == 106, "the cells")
    call wavepatch_get_values(cells, "position", position, status, component_dim=1); call ok()
    call wavepatch_get_values(cells, "c", c, status); call ok()
    call check(all(position(:, 6) == [5, 1]) .and. all(c == [3, 4]), "the values")
    call wavepatch_get_values(cells, "c", c(:1), status); call refused("there are 2 cells")
    call wavepatch_read_cells(mesh, cells, status, part=0); call refused("from 1 to parts")
    call wavepatch_read_cells(mesh, cells, status, part=2, parts=3, ghost_layers=1); call ok()
    call check(all(cells%ghost_cells .eqv. [.true., .false., .false., .true.]), "ghost cells")
    call wavepatch_close(mesh)

    call wavepatch_open(mesh, step, 2, status); call ok()
    call wavepatch_read_cells(mesh, cells, status); call ok()
    call check(all(cells%faces == faces) .and. all(cells%offsets == [1, 4, 8]) .and. &
               cells%cell_types(2) == wavepatch_polyhedron .and. size(cells%cell_ids) == 0, "faces")
    call wavepatch_close(mesh)
    call wavepatch_close(step)
    call write_again(cells)
    call wavepatch_free(cells)
  end subroutine

  subroutine write_again(cells)
    type(wavepatch_cells), intent(inout) :: cells
    type(wavepatch_output) :: output
    type(wavepatch_output_unstructured) :: copy
    type(wavepatch_step) :: step
    type(wavepatch_unstructured) :: mesh
    call wavepatch_begin_step(output, 0)
    if (rank == 0) then
      call wavepatch_add_unstructured(output, copy)
      call wavepatch_add_piece(copy, cells%points, cells%connectivity, faces=cells%faces, &
                               cell_types=cells%cell_types, offsets=cells%offsets, &
                               cell_ids=cells%cell_ids, cell_numbers=3 - cells%cell_numbers)
      call add_tips(copy)
    end if
    call write_dataset("copied_cells.wvp", output)
    call open_last_step(step, "copied_cells.wvp")
    call wavepatch_open(mesh, step, "", status); call ok()
    call wavepatch_read_cells(mesh, cells, status); call ok()
    call check(all(cells%offsets == [1, 5, 8]) .and. all(cells%cell_numbers == [1, 2]), "the order")
    call wavepatch_close(mesh)
    call wavepatch_close(step)
  end subroutine

  !> Only the last rank makes each mistake.
  subroutine bad_pieces()
    character(*), parameter :: causes(*) = [character(40) :: "cell 1: it has the point 0", &
      "cell 1: it has 1 point", "connectivity: the array is float32", "either cell_type", &
      "300 is not a cell type", "places count from 1", "offsets: the array has 2 dimensions"]
    integer, parameter :: one(3) = [1, 2, 3]
    type(wavepatch_writer) :: writer
    type(wavepatch_output) :: output
    type(wavepatch_output_unstructured) :: mesh
    integer :: i
    call wavepatch_open(writer, MPI_COMM_WORLD, "never.wvp", status); call ok()
    do i = 1, size(causes)
      call wavepatch_begin_step(output, 0)
      call wavepatch_add_unstructured(output, mesh)
      call add_tips(mesh)
      select case (merge(i, 0, rank == ranks - 1))
      case (0); call wavepatch_add_piece(mesh, 4, one, wavepatch_triangle)
      case (1); call wavepatch_add_piece(mesh, 4, one - 1, wavepatch_triangle)
      case (2); call wavepatch_add_piece(mesh, 4, reshape(one, [1, 3]), wavepatch_triangle)
      case (3); call wavepatch_add_piece(mesh, 4, real(one), wavepatch_triangle)
      case (4); call wavepatch_add_piece(mesh, 4, one)
      case (5); call wavepatch_add_piece(mesh, 4, one, 300)
      case (6); call wavepatch_add_piece(mesh, 4, one, wavepatch_triangle, cell_numbers=[0])
      case (7); call wavepatch_add_piece(mesh, 4, one, wavepatch_triangle, offsets=tips)
      end select
      call wavepatch_write(writer, output, status); call refused(trim(causes(i)))
    end do
    call wavepatch_free(output)
    call wavepatch_close(writer)
  end subroutine

end module
