program flows
  use checks
  use knell
  use knell_io
  implicit none (type, external)

  character(300) :: message
  integer :: stat

  call check_own_pairs()
  call check_black_holes()

contains

  function normal_values(count, stream) result(values)
    integer, intent(in) :: count, stream
    real(dp) :: values(count), uniform(2, count)
    integer :: seed_size, i
    call random_seed(size=seed_size)
    call random_seed(put=[(7919 * i + stream, i = 1, seed_size)])
    call random_number(uniform)
    values = sqrt(-2 * log(1 - uniform(1, :))) * cos(2 * pi * uniform(2, :))
  end function

  !> With a unit normal prior and unit noise, the posterior of x given d is normal about d / 2, with
  !> a variance of 1 / 2.
  subroutine check_own_pairs()
    integer, parameter :: count = 4000
    type(knell_trainer) :: trainer
    type(knell_training_progress) :: progress
    type(knell_flow) :: flow
    real(dp) :: x(1, count), d(1, count), draws(1, 2000), wide(2, 10), log_density(1), mean
    x(1, :) = normal_values(count, 1)
    d(1, :) = x(1, :) + normal_values(count, 1000000)
    call trainer%create(x, d(:, 2:), stat=stat, errmsg=message)
    call check_failure(stat, KNELL_INVALID_INPUT, message, "a row of data is 3999; expected 4000")
    call trainer%create(x, d, knell_training_options(rounds=20, embedding_width=16, width=32))
    do while (progress%rounds_done < 20)
      call trainer%step()
      call trainer%get_progress(progress)
    end do
    call trainer%create_flow(flow)
    call knell_write_flow(flow, "pairs.safetensors")
    call flow%free()
    call knell_read_flow(flow, "pairs.safetensors")

    call flow%draw([1.0_dp], 1_i8, draws)
    mean = sum(draws) / size(draws)
    call check_near(mean, 0.5_dp, 0.1_dp, "mean")
    call check_near(sum((draws - mean)**2) / size(draws), 0.5_dp, 0.1_dp, "variance")
    call flow%evaluate([1.0_dp], reshape([0.5_dp], [1, 1]), log_density)
    call check_near(log_density(1), -log(pi) / 2, 0.15_dp, "density")
    call flow%draw([1.0_dp], 1_i8, wide, stat=stat, errmsg=message)
    call check_failure(stat, KNELL_INVALID_INPUT, message, "a column of draws is 2; expected 1")
  end subroutine

  subroutine check_black_holes()
    type(knell_case) :: analysis
    type(knell_trainer) :: trainer
    type(knell_training_progress) :: progress
    type(knell_flow) :: flow
    type(knell_sampler_options) :: options
    type(knell_sampler) :: sampler
    call analysis%read("event/case.toml")
    call analysis%create_trainer(trainer, knell_training_options(rounds=3, width=16))
    call trainer%get_progress(progress)
    call check(progress%rounds == 3, "a case's trainer")

    call knell_read_flow(flow, "pairs.safetensors")
    options = knell_sampler_options(method=KNELL_METHOD_FLOW_ONLY)
    options%flow = flow%handle
    call analysis%create_sampler(sampler, options, stat=stat, errmsg=message)
    call check_failure(stat, KNELL_INVALID_INPUT, message, "black holes")
  end subroutine

end program
