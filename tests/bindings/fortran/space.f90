program space
  use checks
  use knell
  implicit none (type, external)

  integer, parameter :: first_bin = 9, bins = 600
  real(dp), parameter :: day_s = 86400
  real(dp), parameter :: source(*) = [4d5, 0.7d0, 0.3d0, -0.2d0, 50d0, 1d0, 4d4, 0.8d0, 0.5d0, &
    2d0, 1d0]
  real(dp), parameter :: points(11, 1) = reshape(source, [11, 1])
  character(300) :: message
  integer :: stat

  call check_waveform()
  call check_spectrum()
  call check_series()
  call check_errors()

contains

  !> Far below the merger, the amplitude is the quadrupole formula's.
  subroutine check_waveform()
    real(dp), parameter :: sun_s = 4.925490947641267e-6_dp, mpc_s = 1.0292712505e14_dp
    real(dp), parameter :: low_hz = 1e-6_dp
    real(dp), allocatable :: waveform(:, :)
    real(dp) :: peak_hz, newtonian
    call knell_mbhb_waveform(source, [low_hz], waveform, peak_hz)
    newtonian = sqrt(5 / 24.0_dp) * (source(1) * sun_s)**(5 / 6.0_dp) / pi**(2 / 3.0_dp) / &
      (source(7) * mpc_s) / low_hz**(7 / 6.0_dp)
    call check_near(waveform(1, 1) / newtonian, 1.0_dp, 2e-3_dp, "amplitude")
    call knell_mbhb_waveform(source, [low_hz, peak_hz], waveform)
    call check_near(waveform(3, 2), 0.0_dp, 1e-3_dp, "time of the peak")
  end subroutine

  subroutine check_spectrum()
    type(knell_observatory) :: lisa
    type(knell_tdi_layout) :: layout
    type(knell_mbhb) :: full, fast
    type(knell_mbhb_info) :: info
    complex(dp) :: data(bins, 2)
    complex(dp), allocatable :: xyz(:, :)
    real(dp), allocatable :: psd(:, :)
    real(dp) :: frequency_hz(bins), power, value(1)
    integer :: i
    lisa = knell_observatory("lisa", orbit_phase_rad=1, reference_time_s=30 * day_s)
    layout = knell_tdi_layout(first_bin=first_bin, time_origin_s=0.0_dp)
    frequency_hz = [(i / day_s, i = first_bin, first_bin + bins - 1)]
    call knell_mbhb_data(lisa, layout, data, source)
    call knell_mbhb_response(lisa, source, 0.0_dp, frequency_hz, xyz)
    call check_near(abs((xyz(3, 300) - xyz(1, 300)) / sqrt(2.0_dp) / data(300, 1) - 1), 0.0_dp, &
      1e-6_dp, "A is (Z - X) / sqrt 2")

    call knell_observatory_psd(lisa, frequency_hz, psd)
    power = 4 / day_s * sum(sum(abs(data)**2, dim=2) / psd(1, :))
    call full%create(lisa, layout, data)
    call full%evaluate(points, value)
    call check_near(value(1), power / 2, 1e-6_dp * power, "likelihood")
    call fast%create_fast(full, points)
    call fast%evaluate(points, value)
    call fast%get_info(info)
    call check(info%bin_count == bins .and. info%node_count < bins, "nodes")
    call check_near(value(1), power / 2, 0.1_dp, "fast likelihood")

    lisa%noise_frequency_hz = frequency_hz
    lisa%noise_psd_per_hz = 4 * psd(1, :)
    call full%create(lisa, layout, data)
    call full%get_snr(points, value)
    call check_near(value(1)**2, power / 4, 1e-6_dp * power, "a noise table")
  end subroutine

  !> Each bin of noise adds 4 to (d|d), less what the window takes.
  subroutine check_series()
    type(knell_mbhb) :: likelihood
    type(knell_mbhb_info) :: info
    real(dp), allocatable :: xyz(:, :)
    allocate (xyz(5760, 3))
    call knell_mbhb_data(knell_observatory(), knell_tdi_layout(), xyz, noise_seed=5_i8)
    call likelihood%create(knell_observatory(), knell_tdi_layout(), xyz)
    call likelihood%get_info(info)
    call check_near(-2 * info%log_noise_evidence / info%expected_noise_power, 1.0_dp, 0.07_dp, &
      "noise power")
  end subroutine

  subroutine check_errors()
    type(knell_sky) :: sky
    real(dp), allocatable :: psd(:, :)
    call knell_observatory_psd(knell_observatory("lsia"), [1e-3_dp], psd, stat, message)
    call check_failure(stat, KNELL_INVALID_INPUT, message, "unknown mission 'lsia'")
    call knell_observatory_psd(knell_observatory(noise_frequency_hz=[1.0_dp]), [1e-3_dp], psd, &
      stat, message)
    call check_failure(stat, KNELL_INVALID_INPUT, message, "noise_psd_per_hz is 0; expected 1")
    call knell_mbhb_sky(knell_observatory(), spread(source, 2, 100), 100, sky)
    call check_near(sky%mode_weights(1), 1.0_dp, 1e-12_dp, "one mode")
    call knell_mbhb_sky(knell_observatory(), spread(source, 1, 100), 1, sky, stat, message)
    call check_failure(stat, KNELL_INVALID_INPUT, message, "a column of points is 100; expected 11")
  end subroutine

end program
