!> speed CASE.toml POINTS.txt: the measurements of ../c/speed.c, through the module.
program speed
  use checks
  use knell
  use knell_io
  implicit none (type, external)

  integer, parameter :: trials = 7, fit_trials = 3
  real(dp), parameter :: trial_length_s = 0.1_dp
  type(knell_case) :: analysis
  real(dp), allocatable :: table(:, :)
  integer :: trial

  call analysis%read(argument(1))
  call analysis%read_points(argument(2), table)
  print "(a, f0.3)", "single_call_us ", time_point_us(table(:, :1))
  print "(a, f0.3)", "batch_us_per_point ", time_point_us(table)
  print "(a, f0.3)", "fit_cpu_s ", minval([(time_fit_s(), trial = 1, fit_trials)])

contains

  real(dp) function cpu_time_s()
    call cpu_time(cpu_time_s)
  end function

  real(dp) function time_calls_s(points, calls)
    real(dp), intent(in) :: points(:, :)
    integer, intent(in) :: calls
    real(dp) :: values(size(points, 2)), start_s
    integer :: i
    start_s = cpu_time_s()
    do i = 1, calls
      call analysis%evaluate(points, values)
    end do
    time_calls_s = cpu_time_s() - start_s
  end function

  real(dp) function time_point_us(points)
    real(dp), intent(in) :: points(:, :)
    integer :: calls, i
    calls = 1
    do while (time_calls_s(points, calls) < trial_length_s)
      calls = 2 * calls
    end do
    time_point_us = 1e6_dp * minval([(time_calls_s(points, calls), i = 1, trials)]) / calls / &
      size(points, 2)
  end function

  real(dp) function time_fit_s()
    type(knell_sampler) :: sampler
    real(dp), allocatable :: draws(:, :)
    real(dp) :: start_s
    start_s = cpu_time_s()
    call analysis%create_sampler(sampler)
    call sampler%run()
    call sampler%get_draws(draws)
    call sampler%free()
    time_fit_s = cpu_time_s() - start_s
  end function

end program
