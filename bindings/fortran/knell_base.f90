!> What every part of the binding uses: handles, errors, text and the thread pool.
module knell_base
  use, intrinsic :: iso_c_binding
  use knell_c
  implicit none (type, external)
  private
  public :: dp, i8, knell_handle, knell_pool, knell_library_version
  public :: as_pairs, c_text, copy_text, length_of, pool_handle
  public :: refuse, report, require_columns, require_size

  integer, parameter :: dp = c_double, i8 = c_int64_t

  abstract interface
    subroutine free_function(handle) bind(c)
      import
      type(c_ptr), value :: handle
    end subroutine
  end interface

  !> Owns an object of the library, and frees it on going out of scope.
  type :: knell_handle
    type(c_ptr) :: handle = c_null_ptr !< For the functions of `knell_c`.
    procedure(free_function), pointer, nopass, private :: release => null()
  contains
    procedure :: free, own
    procedure, private :: refuse_copy
    generic :: assignment(=) => refuse_copy
    final :: finalise
  end type

  type, extends(knell_handle) :: knell_pool
  contains
    procedure :: create => create_pool
  end type

  !> How many doubles an array holds.
  interface length_of
    module procedure real_length, complex_length
  end interface

contains

  subroutine free(self)
    class(knell_handle), intent(inout) :: self
    if (c_associated(self%handle)) call self%release(self%handle)
    self%handle = c_null_ptr
  end subroutine

  !> Takes over a handle from `knell_c`, in place of any that it has.
  subroutine own(self, handle, release)
    class(knell_handle), intent(inout) :: self
    type(c_ptr), intent(in) :: handle
    procedure(free_function) :: release
    call self%free()
    self%handle = handle
    self%release => release
  end subroutine

  impure elemental subroutine finalise(self)
    type(knell_handle), intent(inout) :: self
    call self%free()
  end subroutine

  impure elemental subroutine refuse_copy(self, other)
    class(knell_handle), intent(inout) :: self
    class(knell_handle), intent(in) :: other
    if (c_associated(other%handle)) &
      error stop "knell: a handle cannot be copied; use a pointer or move_alloc"
    call self%free()
  end subroutine

  !> `thread_count` includes the caller. By default there is a thread for each core.
  subroutine create_pool(self, thread_count, stat, errmsg)
    class(knell_pool), intent(inout) :: self
    integer, intent(in), optional :: thread_count
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    type(c_ptr) :: made
    integer :: status
    integer(i8) :: threads
    threads = 0
    if (present(thread_count)) threads = thread_count
    status = knell_pool_create(threads, made, error)
    call self%own(made, knell_pool_free)
    call report(status, error, stat, errmsg)
  end subroutine

  type(c_ptr) function pool_handle(pool)
    type(knell_pool), intent(in), optional :: pool
    pool_handle = c_null_ptr
    if (present(pool)) pool_handle = pool%handle
  end function

  !> The KNELL_VERSION of the library that is loaded.
  integer function knell_library_version()
    integer(i8) :: version
    type(c_ptr) :: text
    if (knell_version_get(version, text) /= KNELL_OK) version = 0
    knell_library_version = int(version)
  end function

  !> As with Fortran's own statements, a failure stops the program unless `stat` is there.
  subroutine report(status, error, stat, errmsg)
    integer, intent(in) :: status
    type(knell_error), intent(in), target :: error
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: message
    if (present(stat)) stat = status
    if (status == KNELL_OK) return
    call copy_text(c_loc(error), message)
    if (.not. present(stat)) error stop "knell: " // message
    if (present(errmsg)) errmsg = message
  end subroutine

  integer function refuse(message, error) result(status)
    character(*), intent(in) :: message
    type(knell_error), intent(inout) :: error
    error%message(:len_trim(message) + 1) = transfer(c_text(message), error%message)
    status = KNELL_INVALID_INPUT
  end function

  !> For the extents that the library cannot see, since it takes flat arrays.
  integer function require_size(name, actual, expected, error) result(status)
    character(*), intent(in) :: name
    integer(i8), intent(in) :: actual, expected
    type(knell_error), intent(inout) :: error
    character(200) :: message
    status = KNELL_OK
    if (actual == expected) return
    write (message, "(2a, 2(a, i0))") "the size of ", name, " is ", actual, "; expected ", expected
    status = refuse(message, error)
  end function

  !> A transposed matrix has the right size too.
  integer function require_columns(points, values, error) result(status)
    real(dp), intent(in) :: points(:, :), values(:)
    type(knell_error), intent(inout) :: error
    status = require_size("the result, with a value for each column of points,", &
      size(values, kind=i8), size(points, 2, i8), error)
  end function

  pure function c_text(text)
    character(*), intent(in) :: text
    character(len_trim(text) + 1, c_char) :: c_text
    c_text = trim(text) // c_null_char
  end function

  subroutine copy_text(address, text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable, intent(out) :: text
    character(kind=c_char), pointer :: letters(:)
    interface
      integer(c_size_t) function strlen(address) bind(c)
        import
        type(c_ptr), value :: address
      end function
    end interface
    call c_f_pointer(address, letters, [strlen(address)])
    allocate (character(size(letters)) :: text)
    if (len(text) > 0) text = transfer(letters, text)
  end subroutine

  pure integer(i8) function real_length(array)
    real(dp), intent(in) :: array(..)
    real_length = size(array, kind=i8)
  end function

  pure integer(i8) function complex_length(array)
    complex(dp), intent(in) :: array(..)
    complex_length = 2 * size(array, kind=i8)
  end function

  !> The real and imaginary parts of a contiguous array, in place.
  function as_pairs(array) result(pairs)
    complex(dp), target, contiguous :: array(..)
    real(dp), pointer, contiguous :: pairs(:)
    real(dp), target, save :: none(0)
    pairs => none
    if (size(array) > 0) call c_f_pointer(c_loc(array), pairs, [length_of(array)])
  end function

end module
