! Simulates a remnant's signal in the two LIGO detectors and fits it, all in memory.
!
!   gfortran fit_postmerger.f90 $(pkg-config --cflags --libs knell-fortran)
program fit_postmerger
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use knell
  implicit none (type, external)

  integer(int64), parameter :: merger_gps_s = 1187008882
  type(knell_network) :: network
  type(knell_postmerger) :: likelihood
  type(knell_prior), allocatable :: priors(:)
  type(knell_pool) :: pool
  type(knell_sampler) :: sampler
  type(knell_summary) :: summary
  real(real64), allocatable :: draws(:, :)

  call simulate()
  call likelihood%create(network)
  call knell_postmerger_priors(knell_binary(chirp_mass_msun=1.175d0, lambda_tilde=800d0), &
    [KNELL_OSCILLATOR_PEAK], priors)

  call pool%create()
  call likelihood%create_sampler(sampler, priors, pool=pool)
  call sampler%run()
  call sampler%get_summary(summary)
  call sampler%get_draws(draws)

  print "(a, f0.1)", "ln B = ", summary%log_evidence
  ! After the parameters come ln L, the log prior and the spectral peak.
  print "(a, f0.1, a)", "spectral peak = ", sum(draws(size(priors) + 3, :)) / size(draws, 2), " Hz"

contains

  subroutine simulate()
    type(knell_network_options) :: options
    type(knell_injection) :: injection
    complex(real64) :: waveform(1024) ! Half of the default segment.
    real(real64), allocatable :: strain(:, :)
    integer :: detector

    ! Simulated noise is periodic, so it needs no window.
    options = knell_network_options(geocent_time_s=real(merger_gps_s, real64), ra_rad=3.446d0, &
      dec_rad=-0.408d0, window=KNELL_WINDOW_NONE)
    call network%create(options)
    call network%add_detector("H1")
    call network%add_detector("L1")

    call knell_postmerger_waveform([-21d0, -2d0, 2700d0, 0d0, 1d0], options%sample_rate_hz, &
      waveform)
    injection = knell_injection(snr=20d0)
    call network%inject(injection, waveform, strain)
    do detector = 1, 2
      call network%set_strain(detector, merger_gps_s, -options%duration_s / 2, strain(:, detector))
    end do
  end subroutine

end program
