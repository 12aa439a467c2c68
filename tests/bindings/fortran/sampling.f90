program sampling
  use, intrinsic :: ieee_arithmetic, only: ieee_quiet_nan, ieee_value
  use, intrinsic :: iso_fortran_env, only: int8
  use checks
  use knell
  implicit none (type, external)

  type(knell_prior), parameter :: priors(2) = [knell_prior(KNELL_PRIOR_UNIFORM, -8, 8), &
    knell_prior(KNELL_PRIOR_NORMAL, -20, 20, mean=0, sigma=1)]
  character(300) :: message
  real(dp), allocatable :: expected(:, :)
  integer :: stat, steps

  call check(knell_library_version() == KNELL_VERSION, "version")
  call check_posterior_and_evidence()
  call check_ask_and_tell()
  call check_cancel_and_resume()
  call check_errors()
  deallocate (expected)

contains

  subroutine gaussian(points, log_likelihood)
    real(dp), intent(in) :: points(:, :)
    real(dp), intent(out) :: log_likelihood(:)
    log_likelihood = -((points(1, :) - 1)**2 + (points(2, :) + 2)**2) / 2
  end subroutine

  subroutine broken(points, log_likelihood)
    real(dp), intent(in) :: points(:, :)
    real(dp), intent(out) :: log_likelihood(:)
    log_likelihood = ieee_value(points(1, :), ieee_quiet_nan)
  end subroutine

  subroutine cancel_at_third_step(progress, cancel)
    type(knell_progress), intent(in) :: progress
    logical, intent(inout) :: cancel
    call check(progress%likelihood_calls > 0 .and. .not. cancel, "progress")
    steps = steps + 1
    cancel = steps == 3
  end subroutine

  subroutine create(sampler, label)
    type(knell_sampler), intent(inout) :: sampler
    character(*), intent(in), optional :: label
    call sampler%create(priors, knell_sampler_options(particles=128, effective_draws=1000), &
      label=label)
  end subroutine

  subroutine check_same_draws(sampler, what)
    type(knell_sampler), intent(in) :: sampler
    character(*), intent(in) :: what
    real(dp), allocatable :: draws(:, :)
    call sampler%get_draws(draws)
    call check(same_bits([draws], [expected]), what)
  end subroutine

  subroutine check_posterior_and_evidence()
    type(knell_sampler) :: sampler
    type(knell_summary) :: summary
    real(dp) :: log_prior(3)
    call create(sampler)
    call sampler%run(gaussian)
    call sampler%get_summary(summary)
    call sampler%get_draws(expected)
    call check_near(summary%log_evidence, log(sqrt(pi) / 16) - 1, 0.15_dp, "evidence")
    call check_near(sum(expected(1, :)) / size(expected, 2), 1.0_dp, 0.15_dp, "first mean")
    call check_near(sum(expected(2, :)) / size(expected, 2), -1.0_dp, 0.1_dp, "second mean")
    call knell_log_prior(priors, expected(:2, :3), log_prior)
    call check_near(log_prior(3), -log(16 * sqrt(2 * pi)) - expected(2, 3)**2 / 2, 1e-9_dp, "prior")
  end subroutine

  subroutine check_ask_and_tell()
    type(knell_sampler) :: sampler
    type(knell_progress) :: progress
    real(dp), allocatable :: points(:, :), values(:)
    call create(sampler)
    do while (progress%phase /= KNELL_PHASE_FINISHED)
      call sampler%ask(points)
      allocate (values(size(points, 2)))
      call gaussian(points, values)
      call sampler%tell(values)
      call sampler%get_progress(progress)
      deallocate (values)
    end do
    call check_same_draws(sampler, "ask and tell")
  end subroutine

  subroutine check_cancel_and_resume()
    type(knell_sampler) :: samplers(2)
    integer(int8), allocatable :: checkpoint(:)
    steps = 0
    call create(samplers(1), "gaussian")
    call samplers(1)%run(gaussian, cancel_at_third_step, stat)
    call check(stat == KNELL_CANCELLED .and. steps == 3, "cancel")
    call samplers(1)%save(checkpoint)

    call create(samplers(2), "another")
    call samplers(2)%load(checkpoint, stat, message)
    call check_failure(stat, KNELL_INVALID_INPUT, message, "data")
    call create(samplers(2), "gaussian")
    call samplers(2)%load(checkpoint)
    call samplers(2)%run(gaussian)
    call check_same_draws(samplers(2), "resume")
  end subroutine

  subroutine check_errors()
    type(knell_sampler) :: sampler
    real(dp), allocatable :: draws(:, :)
    character(9) :: short
    call sampler%ask(draws, stat, message)
    call check_failure(stat, KNELL_INVALID_INPUT, message, "sampler is null")
    call sampler%create([knell_prior(KNELL_PRIOR_UNIFORM, 1, 0)], stat=stat, errmsg=short)
    call check_failure(stat, KNELL_INVALID_INPUT, short, "minimum i")

    message = "untouched"
    call sampler%create(priors, knell_sampler_options(max_likelihood_calls=3000), stat=stat, &
      errmsg=message)
    call check_failure(stat, KNELL_OK, message, "untouched")
    call sampler%run(broken, stat=stat, errmsg=message)
    call check_failure(stat, KNELL_INVALID_LIKELIHOOD, message, "NaN")
    call sampler%get_draws(draws, stat, message)
    call check_failure(stat, KNELL_WRONG_STATE, message, "not finished")
    call sampler%run(gaussian, stat=stat)
    call sampler%get_draws(draws, stat, message)
    call check_failure(stat, KNELL_NOT_CONVERGED, message, "max_likelihood_calls")
  end subroutine

end program
