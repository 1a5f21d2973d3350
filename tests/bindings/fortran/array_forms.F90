! Writes and reads arrays in the forms that compilers get wrong. It prints those that are refused.
#define DIRECT(a) call begin(); call wavepatch_add_box(written, a); a = wanted; call finish()
#define POINTED(a) p => a; call begin(); call wavepatch_add_member_box(written, p); a = wanted; call finish()
#define READ_BACK(a) a = 0; call wavepatch_read(field, a, status); call expect(a + 0)
#define PLAIN(name, a) form = name; DIRECT(a); READ_BACK(a)
#define MEMBER(name, a) form = "member "//name; DIRECT(a); form = name; POINTED(a); READ_BACK(a)
program array_forms
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_loc
  use wavepatch
  implicit none

  type :: pair
    real :: x, y
  end type
  type :: record
    integer(selected_int_kind(18)) :: id = 7
    real :: m, w(3)
    type(pair) :: p
  end type
  type :: state
    real, allocatable :: t(:, :), h(:, :, :)
    real, pointer :: q(:, :)
    type(record), allocatable :: r(:, :)
  end type

  real, parameter :: wanted(3, 2) = reshape([1, 2, 3, 4, 5, 6], [3, 2])
  type(state), target :: s(2)
  type(record), target :: fixed(3, 2)
  type(record), allocatable, target :: r(:, :)
  complex, target :: z(3, 2)
  real, target :: flat(6), cube(4, 3, 2)
  real, pointer :: p(:, :), other(:, :)
  type(wavepatch_output) :: output
  type(wavepatch_output_field) :: written
  type(wavepatch_field) :: field
  character(:), allocatable :: form
  integer :: status

  allocate (s(2)%t(0:2, 5:6), s(2)%h(2, 3, 2), s(2)%q(3, 2), s(2)%r(3, 2), r(3, 2))
  PLAIN("allocatable component", s(2)%t)
  PLAIN("plane of one", s(2)%h(2, :, :))
  PLAIN("pointer component", s(2)%q)
  PLAIN("backward", cube(3, 3:1:-1, 2:1:-1))
  other(1:3, 1:2) => flat
  PLAIN("remapped", other)
  other => cube(2, :, :)
  PLAIN("pointer to a section", other)
  associate (alias => cube(4, :, :))
    PLAIN("associate name", alias)
  end associate
  MEMBER("of a fixed array", fixed%m)
  MEMBER("of an allocatable", r%m)
  MEMBER("of a section", r(3:1:-1, :)%w(2))
  MEMBER("of a component", s(2)%r%p%y)
  other => r%p%y
  MEMBER("behind a pointer", other)
  associate (alias => r%m)
    MEMBER("behind an associate name", alias)
  end associate
  form = "member of a complex"; DIRECT(z%im)
  call allocated_in_other_ways()
  call as_arguments(s(2), cube(1, :, :), flat, r, other)
  if (any(r%id /= 7 .or. s(2)%r%id /= 7 .or. fixed%id /= 7)) error stop "a neighbour changed"
  deallocate (r, s(2)%r, s(2)%q)

contains

  subroutine as_arguments(object, shaped, sized, records, pointed)
    class(state), target :: object
    real, target :: shaped(:, :), sized(3, *)
    type(record), target :: records(:, :)
    real, pointer :: pointed(:, :)
    PLAIN("polymorphic", object%t)
    PLAIN("assumed shape", shaped)
    PLAIN("assumed size", sized(:, :2))
    MEMBER("of a polymorphic", object%r%m)
    MEMBER("of an argument", records%p%x)
    MEMBER("behind an argument", pointed)
  end subroutine

  subroutine allocated_in_other_ways()
    real, allocatable, target :: assigned(:, :), reshaped(:, :), returned(:, :), moved(:, :)
    real, allocatable, target :: sourced(:, :), out(:, :)
    type(state), target :: copy
    assigned = 2*wanted
    PLAIN("assigned", assigned)
    reshaped = reshape(flat, shape(assigned))
    PLAIN("reshaped", reshaped)
    returned = doubled(reshaped)
    PLAIN("returned", returned)
    call move_alloc(returned, moved)
    PLAIN("moved", moved)
    allocate (sourced, source=cube(1, :, :))
    PLAIN("sourced", sourced)
    call make(out)
    PLAIN("made by a procedure", out)
    copy = s(2)
    PLAIN("copied with its owner", copy%t)
    copy = state(wanted, null(), null(), null())
    PLAIN("constructed", copy%t)
    call c_f_pointer(c_loc(flat), p, [3, 2])
    PLAIN("from C", p)
  end subroutine

  function doubled(given)
    real, intent(in) :: given(:, :)
    real, allocatable :: doubled(:, :)
    doubled = 2*given
  end function

  subroutine make(made)
    real, allocatable, intent(out) :: made(:, :)
    made = spread(flat(:3), 2, 2)
  end subroutine

  subroutine begin()
    type(wavepatch_output_grid) :: grid
    call wavepatch_begin_step(output, 0)
    call wavepatch_add_grid(output, grid, [3, 2])
    call wavepatch_add_field(grid, written, "f", wavepatch_float32)
  end subroutine

  !> Writes the step, opens its field and checks the values.
  subroutine finish()
    type(wavepatch_writer) :: writer
    type(wavepatch_dataset) :: dataset
    type(wavepatch_step) :: step
    real :: back(3, 2)
    call wavepatch_open(writer, "forms.wvp", status, wavepatch_overwrite)
    call wavepatch_write(writer, output, status)
    call wavepatch_close(writer)
    if (status /= wavepatch_ok) then
      if (index(wavepatch_message(), "add_member_box") == 0) error stop wavepatch_message()
      print "(a)", form
      return
    end if
    call wavepatch_close(field)
    call wavepatch_open(dataset, "forms.wvp", status)
    call wavepatch_open(step, dataset, status)
    call wavepatch_open(field, step, "f", status)
    call wavepatch_close(step)
    call wavepatch_close(dataset)
    call wavepatch_read(field, back, status)
    call expect(back)
  end subroutine

  subroutine expect(found)
    real, intent(in) :: found(:, :)
    if (status /= wavepatch_ok) error stop wavepatch_message()
    if (any(abs(found - wanted) > 0)) print *, "WRONG ", form, found
  end subroutine

end program
