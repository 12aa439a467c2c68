program ground
  use checks
  use knell
  implicit none (type, external)

  integer(i8), parameter :: merger_s = 1187008882
  integer, parameter :: samples = 2048
  real(dp), parameter :: rate_hz = 16384, start_s = -samples / rate_hz / 2, psd_per_hz = 1e-46_dp
  real(dp), parameter :: source(5) = [-21.0_dp, -2.3_dp, 2700.0_dp, 0.5_dp, 1.0_dp]
  character(300) :: message
  integer :: stat

  call check_waveform()
  call check_likelihood()
  call check_sharing()
  call check_priors()
  call check_noise_estimate()
  call check_errors()

contains

  subroutine check_waveform()
    complex(dp) :: both(2, 100)
    real(dp) :: t(100)
    integer :: i
    both = 0
    call knell_postmerger_waveform(source, rate_hz, both(2, :))
    t = [(i / rate_hz, i = 0, 99)]
    call check_near(maxval(abs(1e21_dp * both(2, :) - exp(cmplx(-t / 10**source(2), &
      2 * pi * source(3) * t * (1 + source(4) * t) + source(5), dp)))), 0.0_dp, 1e-9_dp, "waveform")
    call check(maxval(abs(both(1, :))) <= 0, "the section's gaps")
  end subroutine

  !> Two detectors with white noise curves, and their strain of the source without noise.
  subroutine observe(network, strain, waveform)
    type(knell_network), intent(inout) :: network
    real(dp), allocatable, intent(out) :: strain(:, :)
    complex(dp), intent(out) :: waveform(samples / 2)
    type(knell_injection) :: injection
    call network%create(knell_network_options(geocent_time_s=real(merger_s, dp), ra_rad=3.0_dp, &
      dec_rad=-0.4_dp, window=KNELL_WINDOW_NONE))
    call network%add_detector("H1  ", [1.0_dp, rate_hz], [psd_per_hz, psd_per_hz])
    call network%add_detector("V1", [1.0_dp, rate_hz], [psd_per_hz, psd_per_hz])
    call knell_postmerger_waveform(source, rate_hz, waveform)
    injection = knell_injection(add_noise=0)
    call network%inject(injection, waveform, strain)
    call network%set_strain(1, merger_s, start_s, strain(:, 1))
    call network%set_strain(2, merger_s, start_s, strain(:, 2))
  end subroutine

  function spectrum_of(strain, band) result(spectrum)
    real(dp), intent(in) :: strain(samples)
    type(knell_band), intent(in) :: band
    complex(dp) :: spectrum(band%bin_count)
    real(dp) :: phase_per_bin(samples)
    integer :: i
    phase_per_bin = [(-2 * pi * i / samples, i = 0, samples - 1)]
    do i = 1, size(spectrum)
      spectrum(i) = sum(strain * exp(cmplx(0, phase_per_bin * (band%first_bin + i - 1), dp)))
    end do
    spectrum = spectrum / rate_hz
  end function

  !> Without noise, the ratio at the source is (d|d)/2. One detector's data come as a spectrum.
  subroutine check_likelihood()
    type(knell_network) :: network
    type(knell_postmerger) :: likelihood
    type(knell_band) :: band
    real(dp), allocatable :: strain(:, :)
    complex(dp) :: waveform(samples / 2)
    real(dp) :: power, value, ratio(1)
    call observe(network, strain, waveform)
    call network%get_band(band)
    power = 4 * rate_hz / samples / psd_per_hz * &
      sum(abs([spectrum_of(strain(:, 1), band), spectrum_of(strain(:, 2), band)])**2)
    call network%get_snr(waveform, value)
    call check_near(value**2, power, 1e-6_dp * power, "SNR")
    call network%get_fitting_factor(waveform, -2 * waveform, value)
    call check_near(value, -1.0_dp, 1e-9_dp, "fitting factor")

    call network%set_spectrum(2, merger_s, start_s, spectrum_of(strain(:, 2), band))
    call likelihood%create(network)
    call network%free()
    call likelihood%evaluate(reshape(source, [5, 1]), ratio)
    call check_near(ratio(1), power / 2, 1e-4_dp * power, "likelihood")
    call likelihood%get_noise_evidence(value)
    call check_near(value, -power / 2, 1e-6_dp * power, "noise evidence")
  end subroutine

  subroutine check_sharing()
    type(knell_network) :: network
    type(knell_postmerger) :: likelihood
    type(knell_pool) :: pool
    real(dp), allocatable :: strain(:, :)
    complex(dp) :: waveform(samples / 2)
    real(dp) :: table(7, 400), expected(400), values(400)
    integer :: i
    call observe(network, strain, waveform)
    call likelihood%create(network)
    do i = 1, size(table, 2)
      table(:, i) = [source + [0, 0, i, 0, 0], 0.0_dp, 0.0_dp]
    end do
    call likelihood%evaluate(table(:5, :), expected)
    call check(expected(1) > expected(400), "the likelihood falls away from the source")
    call pool%create(3)
    call likelihood%evaluate(table(:5, :), values, pool)
    call check(same_bits(values, expected), "a pool")
    values = 0
    !$omp parallel do num_threads(4) schedule(static, 1)
    do i = 1, size(table, 2)
      call likelihood%evaluate(table(:5, i:i), values(i:i))
    end do
    call check(same_bits(values, expected), "OpenMP")

    call likelihood%evaluate(transpose(table(:5, :20)), values(:20), stat=stat, errmsg=message)
    call check_failure(stat, KNELL_INVALID_INPUT, message, "each column of points, is 20")
  end subroutine

  subroutine check_priors()
    type(knell_binary) :: binary
    type(knell_prediction) :: predicted
    type(knell_prior), allocatable :: priors(:)
    binary = knell_binary(chirp_mass_msun=1.175_dp, lambda_tilde=800.0_dp)
    call knell_predict(binary, predicted)
    call knell_postmerger_priors(binary, [KNELL_OSCILLATOR_PEAK, KNELL_OSCILLATOR_2M0], priors, &
      truncate_sigma=2.0_dp)
    call check(size(priors) == 10 .and. priors(3)%kind == KNELL_PRIOR_NORMAL, "priors")
    call check_near(priors(3)%maximum, predicted%f_peak_hz + 2 * priors(3)%sigma, 1e-6_dp, "cut")
  end subroutine

  !> Uniform noise has a variance of 1/12, which is spread over 512 Hz.
  subroutine check_noise_estimate()
    real(dp), allocatable :: strain(:), frequency_hz(:), psd(:)
    allocate (strain(32 * 1024))
    call random_init(repeatable=.true., image_distinct=.false.)
    call random_number(strain)
    call knell_estimate_noise(strain - 0.5_dp, 1024.0_dp, 16.0_dp, 0.125_dp, frequency_hz, psd)
    call check_near(frequency_hz(size(psd)), 512.0_dp, 0.0_dp, "the last frequency")
    call check_near(sum(psd), 1 / 12.0_dp, 0.004_dp, "the estimated power")
  end subroutine

  subroutine check_errors()
    type(knell_network) :: network
    type(knell_response) :: response, turned
    call knell_detector_response("H1", 1.0_dp, 0.5_dp, 0.0_dp, 1e9_dp, response)
    call knell_detector_response("H1", 1.0_dp, 0.5_dp, pi / 4, 1e9_dp, turned)
    call check_near(turned%f_plus / response%f_cross, 1.0_dp, 1e-9_dp, "an eighth of a turn")

    call network%create(knell_network_options(), stat, message)
    call check_failure(stat, KNELL_INVALID_INPUT, message, "ra is")
    call network%create(knell_network_options(1e9_dp, 1.0_dp, 0.5_dp))
    call network%add_detector("H3", stat=stat, errmsg=message)
    call check_failure(stat, KNELL_INVALID_INPUT, message, "unknown detector 'H3'")
    call network%add_detector("H1", [1.0_dp, 2.0_dp], stat=stat, errmsg=message)
    call check_failure(stat, KNELL_INVALID_INPUT, message, "psd_per_hz is 0; expected 2")
    call network%add_detector("H1")
    call network%set_strain(0, merger_s, start_s, [0.0_dp], stat, message)
    call check_failure(stat, KNELL_INVALID_INPUT, message, "detector is 0; expected 1 to 1")
  end subroutine

end program
