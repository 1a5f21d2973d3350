! Ways around two faults of gfortran, from version 12 to 16 at least.
!
! It cannot pass a member such as `dust%mass` in place: it copies it for a plain argument, points
! to the first member for a pointer argument, and (in version 12) moves `dust` itself for a bind(c)
! one. It gets `p => dust%mass` right, so members are written only through a pointer variable.
!
! And an array that was assigned the result of an intrinsic such as spread() has no span set, which
! makes its strides in a C descriptor wrong.
module wavepatch_gfortran
  use, intrinsic :: iso_c_binding, only: c_bool, c_int
  implicit none

#ifdef __GFORTRAN__
  ! They are not bind(c), so that they get gfortran's own descriptor.
  interface
    !> For an array that is known to be no member.
    subroutine wavepatch_gfortran_set_span(array)
      type(*) :: array(..)
    end subroutine
    !> False for a member, and for what cannot be told from one.
    logical(c_bool) function wavepatch_gfortran_is_plain(array, element_bits, compiler_version)
      import
      type(*) :: array(..)
      integer(c_int), intent(in) :: element_bits, compiler_version
    end function
  end interface
#endif

end module
