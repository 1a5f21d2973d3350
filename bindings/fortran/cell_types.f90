! The types of an unstructured mesh's cells. The numbers are VTK's, and so is the order of each
! cell's points.
module wavepatch_cell_types
  implicit none

  enum, bind(c)
    enumerator :: wavepatch_empty_cell = 0
    enumerator :: wavepatch_vertex = 1
    enumerator :: wavepatch_poly_vertex = 2
    enumerator :: wavepatch_line = 3
    enumerator :: wavepatch_poly_line = 4
    enumerator :: wavepatch_triangle = 5
    enumerator :: wavepatch_triangle_strip = 6
    enumerator :: wavepatch_polygon = 7
    enumerator :: wavepatch_pixel = 8
    enumerator :: wavepatch_quad = 9
    enumerator :: wavepatch_tetrahedron = 10
    enumerator :: wavepatch_voxel = 11
    enumerator :: wavepatch_hexahedron = 12
    enumerator :: wavepatch_wedge = 13
    enumerator :: wavepatch_pyramid = 14
    enumerator :: wavepatch_pentagonal_prism = 15
    enumerator :: wavepatch_hexagonal_prism = 16
    enumerator :: wavepatch_quadratic_edge = 21
    enumerator :: wavepatch_quadratic_triangle = 22
    enumerator :: wavepatch_quadratic_quad = 23
    enumerator :: wavepatch_quadratic_tetrahedron = 24
    enumerator :: wavepatch_quadratic_hexahedron = 25
    enumerator :: wavepatch_quadratic_wedge = 26
    enumerator :: wavepatch_quadratic_pyramid = 27
    enumerator :: wavepatch_biquadratic_quad = 28
    enumerator :: wavepatch_triquadratic_hexahedron = 29
    enumerator :: wavepatch_quadratic_linear_quad = 30
    enumerator :: wavepatch_quadratic_linear_wedge = 31
    enumerator :: wavepatch_biquadratic_quadratic_wedge = 32
    enumerator :: wavepatch_biquadratic_quadratic_hexahedron = 33
    enumerator :: wavepatch_biquadratic_triangle = 34
    enumerator :: wavepatch_cubic_line = 35
    enumerator :: wavepatch_quadratic_polygon = 36
    enumerator :: wavepatch_triquadratic_pyramid = 37
    enumerator :: wavepatch_convex_point_set = 41
    enumerator :: wavepatch_polyhedron = 42
    enumerator :: wavepatch_lagrange_curve = 68
    enumerator :: wavepatch_lagrange_triangle = 69
    enumerator :: wavepatch_lagrange_quad = 70
    enumerator :: wavepatch_lagrange_tetrahedron = 71
    enumerator :: wavepatch_lagrange_hexahedron = 72
    enumerator :: wavepatch_lagrange_wedge = 73
    enumerator :: wavepatch_lagrange_pyramid = 74
    enumerator :: wavepatch_bezier_curve = 75
    enumerator :: wavepatch_bezier_triangle = 76
    enumerator :: wavepatch_bezier_quad = 77
    enumerator :: wavepatch_bezier_tetrahedron = 78
    enumerator :: wavepatch_bezier_hexahedron = 79
    enumerator :: wavepatch_bezier_wedge = 80
    enumerator :: wavepatch_bezier_pyramid = 81
  end enum

end module
