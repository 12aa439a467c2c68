!> Ground detectors and post-merger signals. A waveform is h+ + i hx from the merger on.
module knell_ground
  use, intrinsic :: iso_c_binding
  use, intrinsic :: ieee_arithmetic, only: ieee_quiet_nan, ieee_value
  use knell_base
  use knell_c
  use knell_sampling
  implicit none (type, external)
  private
  public :: knell_network, knell_postmerger
  public :: knell_detector_response, knell_predict, knell_postmerger_priors
  public :: knell_postmerger_waveform, knell_estimate_noise

  !> Its detectors are known by their number, from 1 in the order that they were added.
  type, extends(knell_handle) :: knell_network
    integer, private :: detector_count = 0
  contains
    procedure :: create => create_network
    procedure :: get_band, add_detector, set_strain, set_spectrum, inject, get_snr
    procedure :: get_fitting_factor
  end type

  type, extends(knell_handle) :: knell_postmerger
  contains
    procedure :: create => create_likelihood
    procedure :: evaluate, get_noise_evidence, create_sampler
  end type

contains

  subroutine knell_detector_response(detector, ra_rad, dec_rad, psi_rad, gps_time_s, response, &
      stat, errmsg)
    character(*), intent(in) :: detector
    real(dp), intent(in) :: ra_rad, dec_rad, psi_rad, gps_time_s
    type(knell_response), intent(out) :: response
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = knell_detector_get_response(c_text(detector), ra_rad, dec_rad, psi_rad, gps_time_s, &
      response, error)
    call report(status, error, stat, errmsg)
  end subroutine

  !> The PSD of the strain around a merger that is `merger_s` after its first sample.
  subroutine knell_estimate_noise(strain, sample_rate_hz, merger_s, duration_s, frequency_hz, &
      psd_per_hz, stat, errmsg)
    real(dp), intent(in) :: strain(:), sample_rate_hz, merger_s, duration_s
    real(dp), allocatable, intent(out) :: frequency_hz(:), psd_per_hz(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    integer(i8) :: row_count, average_count
    allocate (frequency_hz(KNELL_NOISE_MAX_ROWS), psd_per_hz(KNELL_NOISE_MAX_ROWS))
    status = knell_noise_estimate(strain, length_of(strain), sample_rate_hz, merger_s, duration_s, &
      frequency_hz, psd_per_hz, length_of(psd_per_hz), row_count, average_count, error)
    if (status /= KNELL_OK) row_count = 0
    frequency_hz = frequency_hz(:row_count)
    psd_per_hz = psd_per_hz(:row_count)
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine create_network(self, options, stat, errmsg)
    class(knell_network), intent(inout) :: self
    type(knell_network_options), intent(in) :: options
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: made
    type(knell_error) :: error
    integer :: status
    status = knell_network_create(options, made, error)
    call self%own(made, knell_network_free)
    self%detector_count = 0
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine get_band(self, band, stat, errmsg)
    class(knell_network), intent(in) :: self
    type(knell_band), intent(out) :: band
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = knell_network_get_band(self%handle, band, error)
    call report(status, error, stat, errmsg)
  end subroutine

  !> Without a one-sided PSD, the detector's own noise curve is used.
  subroutine add_detector(self, detector, frequency_hz, psd_per_hz, stat, errmsg)
    class(knell_network), intent(inout) :: self
    character(*), intent(in) :: detector
    real(dp), intent(in), optional, contiguous :: frequency_hz(:), psd_per_hz(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    integer(i8) :: lengths(2)
    lengths = 0
    if (present(frequency_hz)) lengths(1) = size(frequency_hz)
    if (present(psd_per_hz)) lengths(2) = size(psd_per_hz)
    status = require_size("psd_per_hz", lengths(2), lengths(1), error)
    if (status == KNELL_OK) status = knell_network_add_detector(self%handle, c_text(detector), &
      frequency_hz, psd_per_hz, lengths(1), error)
    if (status == KNELL_OK) self%detector_count = self%detector_count + 1
    call report(status, error, stat, errmsg)
  end subroutine

  integer function require_detector(self, detector, error) result(status)
    class(knell_network), intent(in) :: self
    integer, intent(in) :: detector
    type(knell_error), intent(inout) :: error
    character(80) :: message
    status = KNELL_OK
    if (detector >= 1 .and. detector <= self%detector_count) return
    write (message, "(2(a, i0))") "detector is ", detector, "; expected 1 to ", self%detector_count
    status = refuse(message, error)
  end function

  !> The first sample is at the GPS time epoch_s + offset_s.
  subroutine set_strain(self, detector, epoch_s, offset_s, strain, stat, errmsg)
    class(knell_network), intent(inout) :: self
    integer, intent(in) :: detector
    integer(i8), intent(in) :: epoch_s
    real(dp), intent(in) :: offset_s, strain(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = require_detector(self, detector, error)
    if (status == KNELL_OK) status = knell_network_set_strain(self%handle, detector - 1_i8, &
      epoch_s, offset_s, strain, length_of(strain), error)
    call report(status, error, stat, errmsg)
  end subroutine

  !> Time step times DFT, over the band.
  subroutine set_spectrum(self, detector, epoch_s, offset_s, spectrum_per_hz, stat, errmsg)
    class(knell_network), intent(inout) :: self
    integer, intent(in) :: detector
    integer(i8), intent(in) :: epoch_s
    real(dp), intent(in) :: offset_s
    complex(dp), intent(in), contiguous, target :: spectrum_per_hz(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = require_detector(self, detector, error)
    if (status == KNELL_OK) status = knell_network_set_spectrum(self%handle, detector - 1_i8, &
      epoch_s, offset_s, as_pairs(spectrum_per_hz), length_of(spectrum_per_hz), error)
    call report(status, error, stat, errmsg)
  end subroutine

  !> Scales a waveform of half a segment in place. `strain` has a column for each detector.
  subroutine inject(self, injection, waveform, strain, stat, errmsg)
    class(knell_network), intent(in) :: self
    type(knell_injection), intent(inout) :: injection
    complex(dp), intent(inout), contiguous, target :: waveform(:)
    real(dp), allocatable, intent(out) :: strain(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_band) :: band
    type(knell_error) :: error
    integer :: status
    status = knell_network_get_band(self%handle, band, error)
    if (status == KNELL_OK) then
      allocate (strain(band%sample_count, self%detector_count))
      status = knell_network_inject(self%handle, injection, as_pairs(waveform), &
        length_of(waveform), strain, length_of(strain), error)
    end if
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine get_snr(self, waveform, snr, stat, errmsg)
    class(knell_network), intent(in) :: self
    complex(dp), intent(in), contiguous, target :: waveform(:)
    real(dp), intent(out) :: snr
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = knell_network_get_snr(self%handle, as_pairs(waveform), length_of(waveform), snr, error)
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine get_fitting_factor(self, a, b, fitting_factor, stat, errmsg)
    class(knell_network), intent(in) :: self
    complex(dp), intent(in), contiguous, target :: a(:), b(:)
    real(dp), intent(out) :: fitting_factor
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = require_size("b", size(b, kind=i8), size(a, kind=i8), error)
    if (status == KNELL_OK) status = knell_network_get_fitting_factor(self%handle, as_pairs(a), &
      as_pairs(b), length_of(a), fitting_factor, error)
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine knell_predict(binary, prediction, stat, errmsg)
    type(knell_binary), intent(in) :: binary
    type(knell_prediction), intent(out) :: prediction
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = knell_binary_predict(binary, prediction, error)
    call report(status, error, stat, errmsg)
  end subroutine

  !> `oscillators` lists KNELL_OSCILLATOR_ constants.
  subroutine knell_postmerger_priors(binary, oscillators, priors, preset, truncate_sigma, stat, &
      errmsg)
    type(knell_binary), intent(in) :: binary
    integer, intent(in) :: oscillators(:)
    type(knell_prior), allocatable, intent(out) :: priors(:)
    integer, intent(in), optional :: preset
    real(dp), intent(in), optional :: truncate_sigma
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    integer(i8) :: chosen_preset
    real(dp) :: chosen_sigma
    chosen_preset = KNELL_PRESET_DEFAULT
    if (present(preset)) chosen_preset = preset
    chosen_sigma = ieee_value(chosen_sigma, ieee_quiet_nan)
    if (present(truncate_sigma)) chosen_sigma = truncate_sigma
    allocate (priors(KNELL_PARAMETERS_PER_OSCILLATOR * size(oscillators)))
    status = knell_postmerger_get_priors(binary, chosen_preset, chosen_sigma, &
      int(oscillators, i8), size(oscillators, kind=i8), priors, size(priors, kind=i8), error)
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine knell_postmerger_waveform(point, sample_rate_hz, waveform, stat, errmsg)
    real(dp), intent(in) :: point(:), sample_rate_hz
    complex(dp), intent(out), contiguous, target :: waveform(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = knell_postmerger_get_waveform(point, length_of(point), sample_rate_hz, &
      as_pairs(waveform), length_of(waveform), error)
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine create_likelihood(self, network, stat, errmsg)
    class(knell_postmerger), intent(inout) :: self
    type(knell_network), intent(in) :: network
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: made
    type(knell_error) :: error
    integer :: status
    status = knell_postmerger_create(network%handle, made, error)
    call self%own(made, knell_postmerger_free)
    call report(status, error, stat, errmsg)
  end subroutine

  !> (d|h) - (h|h)/2 for each column of `points`.
  subroutine evaluate(self, points, log_likelihood_ratio, pool, stat, errmsg)
    class(knell_postmerger), intent(in) :: self
    real(dp), intent(in) :: points(:, :)
    real(dp), intent(out) :: log_likelihood_ratio(:)
    type(knell_pool), intent(in), optional :: pool
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = require_columns(points, log_likelihood_ratio, error)
    if (status == KNELL_OK) status = knell_postmerger_evaluate(self%handle, points, &
      length_of(points), log_likelihood_ratio, length_of(log_likelihood_ratio), &
      pool_handle(pool), error)
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine get_noise_evidence(self, log_evidence, stat, errmsg)
    class(knell_postmerger), intent(in) :: self
    real(dp), intent(out) :: log_evidence
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = knell_postmerger_get_noise_evidence(self%handle, log_evidence, error)
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine create_sampler(self, sampler, priors, options, pool, stat, errmsg)
    class(knell_postmerger), intent(in) :: self
    type(knell_sampler), intent(inout) :: sampler
    type(knell_prior), intent(in) :: priors(:)
    type(knell_sampler_options), intent(in), optional :: options
    type(knell_pool), intent(in), optional :: pool
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: made
    type(knell_error) :: error
    integer :: status
    status = knell_postmerger_create_sampler(self%handle, priors, size(priors, kind=i8), options, &
      pool_handle(pool), made, error)
    call sampler%own(made, knell_sampler_free)
    call report(status, error, stat, errmsg)
  end subroutine

end module
