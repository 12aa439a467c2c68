!> Space detectors and massive black holes. In an array of TDI data, each column is a channel.
module knell_space
  use, intrinsic :: iso_c_binding
  use knell_base
  use knell_c, c_observatory => knell_observatory
  use knell_sampling
  implicit none (type, external)
  private
  public :: knell_observatory, knell_mbhb
  public :: knell_mbhb_data, knell_mbhb_priors, knell_mbhb_response, knell_mbhb_sky
  public :: knell_mbhb_waveform, knell_observatory_psd

  !> knell.h's struct, with Fortran's text and arrays. Without a noise table, it has the mission's.
  type :: knell_observatory
    character(32) :: mission = "taiji"
    real(dp) :: orbit_phase_rad = 0, rotation_phase_rad = 0
    integer :: tdi_generation = 1, geometry = KNELL_GEOMETRY_DEFAULT
    real(dp) :: reference_time_s = 0, confusion_years = 0
    real(dp), allocatable :: noise_frequency_hz(:), noise_psd_per_hz(:)
  end type

  !> The struct itself, and the text that it points to.
  type :: observatory_view
    type(c_observatory) :: struct
    character(kind=c_char) :: mission(33)
  end type

  type, extends(knell_handle) :: knell_mbhb
  contains
    procedure, private :: create_from_series, create_from_spectrum
    generic :: create => create_from_series, create_from_spectrum
    procedure :: create_fast, get_info, evaluate, get_snr, create_sampler
  end type

  !> Fills real data with a time series, or complex data with a spectrum.
  interface knell_mbhb_data
    module procedure simulate_series, simulate_spectrum
  end interface

contains

  integer function make_view(observatory, view, error) result(status)
    type(knell_observatory), intent(in), target :: observatory
    type(observatory_view), intent(out), target :: view
    type(knell_error), intent(inout) :: error
    integer(i8) :: lengths(2)
    view%struct = c_observatory(observatory%orbit_phase_rad, observatory%rotation_phase_rad, &
      observatory%tdi_generation, observatory%geometry, observatory%reference_time_s, &
      observatory%confusion_years)
    view%mission = transfer(c_text(observatory%mission) // repeat(" ", 32), view%mission, 33)
    view%struct%mission = c_loc(view%mission)
    lengths = 0
    if (allocated(observatory%noise_frequency_hz)) lengths(1) = size(observatory%noise_frequency_hz)
    if (allocated(observatory%noise_psd_per_hz)) lengths(2) = size(observatory%noise_psd_per_hz)
    status = require_size("noise_psd_per_hz", lengths(2), lengths(1), error)
    if (any(lengths == 0)) return
    view%struct%noise_frequency_hz = c_loc(observatory%noise_frequency_hz)
    view%struct%noise_psd_per_hz = c_loc(observatory%noise_psd_per_hz)
    view%struct%noise_length = lengths(1)
  end function

  !> The array's type and shape say what its domain and channels are.
  type(knell_tdi_layout) function layout_of(stated, domain, channel_count) result(layout)
    type(knell_tdi_layout), intent(in) :: stated
    integer, intent(in) :: domain, channel_count
    layout = stated
    layout%domain = domain
    layout%channel_count = channel_count
  end function

  !> Each column has the one-sided PSD of A or E, and that of T.
  subroutine knell_observatory_psd(observatory, frequency_hz, psd_per_hz, stat, errmsg)
    type(knell_observatory), intent(in), target :: observatory
    real(dp), intent(in) :: frequency_hz(:)
    real(dp), allocatable, intent(out) :: psd_per_hz(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(observatory_view), target :: view
    type(knell_error) :: error
    integer :: status
    allocate (psd_per_hz(2, size(frequency_hz)))
    status = make_view(observatory, view, error)
    if (status == KNELL_OK) status = knell_observatory_get_psd(view%struct, frequency_hz, &
      length_of(frequency_hz), psd_per_hz, length_of(psd_per_hz), error)
    call report(status, error, stat, errmsg)
  end subroutine

  !> The priors of the paper's Table 1.
  function knell_mbhb_priors() result(priors)
    type(knell_prior) :: priors(KNELL_MBHB_DIMENSION)
    type(knell_error) :: error
    integer :: status
    status = knell_mbhb_get_priors(priors, size(priors, kind=i8), error)
    call report(status, error)
  end function

  !> IMRPhenomD. Each column has A in 1/Hz, Phi in radians, and t(f) - t_c in s.
  subroutine knell_mbhb_waveform(point, frequency_hz, waveform, peak_frequency_hz, stat, errmsg)
    real(dp), intent(in) :: point(:), frequency_hz(:)
    real(dp), allocatable, intent(out) :: waveform(:, :)
    real(dp), intent(out), optional :: peak_frequency_hz
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    real(dp) :: peak_hz
    allocate (waveform(3, size(frequency_hz)))
    status = knell_mbhb_get_waveform(point, length_of(point), frequency_hz, &
      length_of(frequency_hz), waveform, length_of(waveform), peak_hz, error)
    if (status == KNELL_OK .and. present(peak_frequency_hz)) peak_frequency_hz = peak_hz
    call report(status, error, stat, errmsg)
  end subroutine

  !> Each column has X, Y and Z at one frequency.
  subroutine knell_mbhb_response(observatory, point, time_origin_s, frequency_hz, &
      spectrum_per_hz, stat, errmsg)
    type(knell_observatory), intent(in), target :: observatory
    real(dp), intent(in) :: point(:), time_origin_s, frequency_hz(:)
    complex(dp), allocatable, intent(out), target :: spectrum_per_hz(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(observatory_view), target :: view
    type(knell_error) :: error
    integer :: status
    allocate (spectrum_per_hz(3, size(frequency_hz)))
    status = make_view(observatory, view, error)
    if (status == KNELL_OK) status = knell_mbhb_get_response(view%struct, point, length_of(point), &
      time_origin_s, frequency_hz, length_of(frequency_hz), as_pairs(spectrum_per_hz), &
      length_of(spectrum_per_hz), error)
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine simulate_series(observatory, layout, data, point, noise_seed, stat, errmsg)
    type(knell_observatory), intent(in) :: observatory
    type(knell_tdi_layout), intent(in) :: layout
    real(dp), intent(out) :: data(:, :)
    real(dp), intent(in), optional, contiguous :: point(:)
    integer(i8), intent(in), optional :: noise_seed
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call simulate(observatory, layout_of(layout, KNELL_DOMAIN_TIME, size(data, 2)), data, &
      length_of(data), point, noise_seed, stat, errmsg)
  end subroutine

  subroutine simulate_spectrum(observatory, layout, data, point, noise_seed, stat, errmsg)
    type(knell_observatory), intent(in) :: observatory
    type(knell_tdi_layout), intent(in) :: layout
    complex(dp), intent(out), contiguous, target :: data(:, :)
    real(dp), intent(in), optional, contiguous :: point(:)
    integer(i8), intent(in), optional :: noise_seed
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call simulate(observatory, layout_of(layout, KNELL_DOMAIN_FREQUENCY, size(data, 2)), &
      as_pairs(data), length_of(data), point, noise_seed, stat, errmsg)
  end subroutine

  !> There is no signal without `point`, and no noise without `noise_seed`.
  subroutine simulate(observatory, layout, data, length, point, noise_seed, stat, errmsg)
    type(knell_observatory), intent(in), target :: observatory
    type(knell_tdi_layout), intent(in) :: layout
    integer(i8), intent(in) :: length
    real(dp), intent(out) :: data(length)
    real(dp), intent(in), optional, contiguous :: point(:)
    integer(i8), intent(in), optional :: noise_seed
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(observatory_view), target :: view
    type(knell_error) :: error
    integer :: status
    integer(i8) :: dimension
    dimension = 0
    if (present(point)) dimension = size(point)
    status = make_view(observatory, view, error)
    if (status == KNELL_OK) status = knell_mbhb_simulate(view%struct, layout, point, dimension, &
      noise_seed, data, length, error)
    call report(status, error, stat, errmsg)
  end subroutine

  !> The modes are the sky images of column `reference`.
  subroutine knell_mbhb_sky(observatory, points, reference, sky, stat, errmsg)
    type(knell_observatory), intent(in), target :: observatory
    real(dp), intent(in) :: points(:, :)
    integer, intent(in) :: reference
    type(knell_sky), intent(out) :: sky
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(observatory_view), target :: view
    type(knell_error) :: error
    integer :: status
    status = require_rows(points, error)
    if (status == KNELL_OK) status = make_view(observatory, view, error)
    if (status == KNELL_OK) status = knell_mbhb_get_sky(view%struct, points, length_of(points), &
      reference - 1_i8, sky, error)
    call report(status, error, stat, errmsg)
  end subroutine

  integer function require_rows(points, error) result(status)
    real(dp), intent(in) :: points(:, :)
    type(knell_error), intent(inout) :: error
    status = require_size("a column of points", size(points, 1, i8), &
      int(KNELL_MBHB_DIMENSION, i8), error)
  end function

  subroutine create_from_series(self, observatory, layout, data, stat, errmsg)
    class(knell_mbhb), intent(inout) :: self
    type(knell_observatory), intent(in) :: observatory
    type(knell_tdi_layout), intent(in) :: layout
    real(dp), intent(in) :: data(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call create_likelihood(self, observatory, layout_of(layout, KNELL_DOMAIN_TIME, size(data, 2)), &
      data, length_of(data), stat, errmsg)
  end subroutine

  subroutine create_from_spectrum(self, observatory, layout, data, stat, errmsg)
    class(knell_mbhb), intent(inout) :: self
    type(knell_observatory), intent(in) :: observatory
    type(knell_tdi_layout), intent(in) :: layout
    complex(dp), intent(in), contiguous, target :: data(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call create_likelihood(self, observatory, &
      layout_of(layout, KNELL_DOMAIN_FREQUENCY, size(data, 2)), as_pairs(data), length_of(data), &
      stat, errmsg)
  end subroutine

  subroutine create_likelihood(self, observatory, layout, data, length, stat, errmsg)
    class(knell_mbhb), intent(inout) :: self
    type(knell_observatory), intent(in), target :: observatory
    type(knell_tdi_layout), intent(in) :: layout
    integer(i8), intent(in) :: length
    real(dp), intent(in) :: data(length)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(observatory_view), target :: view
    type(c_ptr) :: made
    type(knell_error) :: error
    integer :: status
    made = c_null_ptr
    status = make_view(observatory, view, error)
    if (status == KNELL_OK) &
      status = knell_mbhb_create(view%struct, layout, data, length, made, error)
    call self%own(made, knell_mbhb_free)
    call report(status, error, stat, errmsg)
  end subroutine

  !> A likelihood that is fast near `anchors`, such as posterior draws.
  subroutine create_fast(self, full, anchors, stat, errmsg)
    class(knell_mbhb), intent(inout) :: self
    type(knell_mbhb), intent(in) :: full
    real(dp), intent(in) :: anchors(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: made
    type(knell_error) :: error
    integer :: status
    made = c_null_ptr
    status = require_rows(anchors, error)
    if (status == KNELL_OK) &
      status = knell_mbhb_create_fast(full%handle, anchors, length_of(anchors), made, error)
    call self%own(made, knell_mbhb_free)
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine get_info(self, info, stat, errmsg)
    class(knell_mbhb), intent(in) :: self
    type(knell_mbhb_info), intent(out) :: info
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = knell_mbhb_get_info(self%handle, info, error)
    call report(status, error, stat, errmsg)
  end subroutine

  !> (d|h) - (h|h)/2 for each column of `points`.
  subroutine evaluate(self, points, log_likelihood_ratio, pool, stat, errmsg)
    class(knell_mbhb), intent(in) :: self
    real(dp), intent(in) :: points(:, :)
    real(dp), intent(out) :: log_likelihood_ratio(:)
    type(knell_pool), intent(in), optional :: pool
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = require_columns(points, log_likelihood_ratio, error)
    if (status == KNELL_OK) status = knell_mbhb_evaluate(self%handle, points, length_of(points), &
      log_likelihood_ratio, length_of(log_likelihood_ratio), pool_handle(pool), error)
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine get_snr(self, points, snr, pool, stat, errmsg)
    class(knell_mbhb), intent(in) :: self
    real(dp), intent(in) :: points(:, :)
    real(dp), intent(out) :: snr(:)
    type(knell_pool), intent(in), optional :: pool
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = require_columns(points, snr, error)
    if (status == KNELL_OK) status = knell_mbhb_get_snr(self%handle, points, length_of(points), &
      snr, length_of(snr), pool_handle(pool), error)
    call report(status, error, stat, errmsg)
  end subroutine

  !> A blind fit.
  subroutine create_sampler(self, sampler, priors, options, pool, stat, errmsg)
    class(knell_mbhb), intent(in) :: self
    type(knell_sampler), intent(inout) :: sampler
    type(knell_prior), intent(in) :: priors(:)
    type(knell_sampler_options), intent(in), optional :: options
    type(knell_pool), intent(in), optional :: pool
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: made
    type(knell_error) :: error
    integer :: status
    status = knell_mbhb_create_sampler(self%handle, priors, size(priors, kind=i8), options, &
      pool_handle(pool), made, error)
    call sampler%own(made, knell_sampler_free)
    call report(status, error, stat, errmsg)
  end subroutine

end module
