module checks
  use, intrinsic :: iso_fortran_env, only: dp => real64, i8 => int64
  implicit none (type, external)

  real(dp), parameter :: pi = acos(-1.0_dp)

contains

  subroutine check(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (.not. condition) error stop "failed: " // what
  end subroutine

  subroutine check_near(actual, expected, tolerance, what)
    real(dp), intent(in) :: actual, expected, tolerance
    character(*), intent(in) :: what
    if (abs(actual - expected) <= tolerance) return
    print *, actual, "is not", expected
    call check(.false., what)
  end subroutine

  subroutine check_failure(stat, expected, errmsg, words)
    integer, intent(in) :: stat, expected
    character(*), intent(in) :: errmsg, words
    call check(stat == expected .and. index(errmsg, words) > 0, words // " in " // trim(errmsg))
  end subroutine

  logical function same_bits(a, b)
    real(dp), intent(in) :: a(:), b(:)
    same_bits = size(a) == size(b)
    if (same_bits) same_bits = all(transfer(a, [0_i8]) == transfer(b, [0_i8]))
  end function

  function argument(position) result(text)
    integer, intent(in) :: position
    character(4096) :: text
    call get_command_argument(position, text)
  end function

end module
