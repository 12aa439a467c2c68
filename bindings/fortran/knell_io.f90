!> Case files, results and checkpoint files. A program that uses this links libknell-io too.
module knell_io
  use, intrinsic :: iso_c_binding
  use knell_base
  use knell_c
  use knell_flows
  use knell_sampling
  implicit none (type, external)
  private
  public :: knell_case, knell_result, knell_read_checkpoint, knell_write_checkpoint
  public :: knell_read_flow, knell_write_flow

  type, extends(knell_handle) :: knell_case
  contains
    procedure :: read => read_case
    procedure :: get_advisories, get_column_names, read_points, evaluate, get_sampler_options
    procedure :: create_sampler, create_trainer
  end type

  type, extends(knell_handle) :: knell_result
  contains
    procedure :: create => create_result
    procedure :: write => write_result
    procedure :: describe
  end type

contains

  subroutine read_case(self, path, stat, errmsg)
    class(knell_case), intent(inout) :: self
    character(*), intent(in) :: path
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: made
    type(knell_error) :: error
    integer :: status
    status = knell_case_read(c_text(path), made, error)
    call self%own(made, knell_case_free)
    call report(status, error, stat, errmsg)
  end subroutine

  !> Reasons for care, one a line.
  subroutine get_advisories(self, text, stat, errmsg)
    class(knell_case), intent(in) :: self
    character(:), allocatable, intent(out) :: text
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: address
    type(knell_error) :: error
    integer :: status
    status = knell_case_get_advisories(self%handle, address, error)
    if (status == KNELL_OK) call copy_text(address, text)
    call report(status, error, stat, errmsg)
  end subroutine

  !> Of the values in a draw. Those before log_likelihood are the parameters, in a point's order.
  subroutine get_column_names(self, names, stat, errmsg)
    class(knell_case), intent(in) :: self
    character(32), allocatable, intent(out) :: names(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: lines
    type(c_ptr) :: address
    type(knell_error) :: error
    integer :: status, length
    allocate (names(0))
    lines = ""
    status = knell_case_get_column_names(self%handle, address, error)
    if (status == KNELL_OK) call copy_text(address, lines)
    do while (len(lines) > 0)
      length = index(lines // c_new_line, c_new_line) - 1
      names = [character(32) :: names, lines(:length)]
      lines = lines(length + 2:)
    end do
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine read_points(self, path, points, stat, errmsg)
    class(knell_case), intent(in) :: self
    character(*), intent(in) :: path
    real(dp), allocatable, intent(out) :: points(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    real(dp), pointer :: cells(:, :)
    type(c_ptr) :: table, address
    type(knell_error) :: error
    integer :: status
    integer(i8) :: count, dimension
    status = knell_case_read_points(self%handle, c_text(path), table, error)
    if (status == KNELL_OK) status = knell_table_get(table, address, count, dimension, error)
    if (status == KNELL_OK) then
      call c_f_pointer(address, cells, [dimension, count])
      points = cells
    end if
    call knell_table_free(table)
    call report(status, error, stat, errmsg)
  end subroutine

  !> The log-likelihood ratio against noise for each column of `points`.
  subroutine evaluate(self, points, log_likelihood_ratio, pool, stat, errmsg)
    class(knell_case), intent(in) :: self
    real(dp), intent(in) :: points(:, :)
    real(dp), intent(out) :: log_likelihood_ratio(:)
    type(knell_pool), intent(in), optional :: pool
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = require_columns(points, log_likelihood_ratio, error)
    if (status == KNELL_OK) status = knell_case_evaluate(self%handle, points, length_of(points), &
      log_likelihood_ratio, length_of(log_likelihood_ratio), pool_handle(pool), error)
    call report(status, error, stat, errmsg)
  end subroutine

  !> The case's [sampler] table.
  subroutine get_sampler_options(self, options, stat, errmsg)
    class(knell_case), intent(in) :: self
    type(knell_sampler_options), intent(out) :: options
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    options = knell_sampler_options()
    status = knell_case_get_sampler_options(self%handle, options, error)
    call report(status, error, stat, errmsg)
  end subroutine

  !> The options are the case's own by default.
  subroutine create_sampler(self, sampler, options, pool, stat, errmsg)
    class(knell_case), intent(in) :: self
    type(knell_sampler), intent(inout) :: sampler
    type(knell_sampler_options), intent(in), optional :: options
    type(knell_pool), intent(in), optional :: pool
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: made
    type(knell_error) :: error
    integer :: status
    status = knell_case_create_sampler(self%handle, options, pool_handle(pool), made, error)
    call sampler%own(made, knell_sampler_free)
    call report(status, error, stat, errmsg)
  end subroutine

  !> For a black-hole case's priors, detector, noise and segment.
  subroutine create_trainer(self, trainer, options, pool, stat, errmsg)
    class(knell_case), intent(in) :: self
    type(knell_trainer), intent(inout) :: trainer
    type(knell_training_options), intent(in), optional :: options
    type(knell_pool), intent(in), optional :: pool
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: made
    type(knell_error) :: error
    integer :: status
    status = knell_case_create_trainer(self%handle, options, pool_handle(pool), made, error)
    call trainer%own(made, knell_trainer_free)
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine knell_read_flow(flow, path, stat, errmsg)
    type(knell_flow), intent(inout) :: flow
    character(*), intent(in) :: path
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: made
    type(knell_error) :: error
    integer :: status
    status = knell_flow_read(c_text(path), made, error)
    call flow%own(made, knell_flow_free)
    call report(status, error, stat, errmsg)
  end subroutine

  !> `path` ends in .safetensors.
  subroutine knell_write_flow(flow, path, stat, errmsg)
    type(knell_flow), intent(in) :: flow
    character(*), intent(in) :: path
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = knell_flow_write(flow%handle, c_text(path), error)
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine knell_write_checkpoint(sampler, path, stat, errmsg)
    type(knell_sampler), intent(in) :: sampler
    character(*), intent(in) :: path
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = knell_checkpoint_write(sampler%handle, c_text(path), error)
    call report(status, error, stat, errmsg)
  end subroutine

  !> A file that does not exist yet is no error.
  subroutine knell_read_checkpoint(sampler, path, found, stat, errmsg)
    type(knell_sampler), intent(inout) :: sampler
    character(*), intent(in) :: path
    logical, intent(out) :: found
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    integer(i8) :: flag
    flag = 0
    status = knell_checkpoint_read(sampler%handle, c_text(path), flag, error)
    found = flag /= 0
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine create_result(self, analysis, sampler, sampling_time_s, pool, stat, errmsg)
    class(knell_result), intent(inout) :: self
    type(knell_case), intent(in) :: analysis
    type(knell_sampler), intent(in) :: sampler
    real(dp), intent(in) :: sampling_time_s
    type(knell_pool), intent(in), optional :: pool
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: made
    type(knell_error) :: error
    integer :: status
    status = knell_result_create(analysis%handle, sampler%handle, sampling_time_s, &
      pool_handle(pool), made, error)
    call self%own(made, knell_result_free)
    call report(status, error, stat, errmsg)
  end subroutine

  !> A summary to be read by people.
  subroutine describe(self, text, stat, errmsg)
    class(knell_result), intent(in) :: self
    character(:), allocatable, intent(out) :: text
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: address
    type(knell_error) :: error
    integer :: status
    status = knell_result_describe(self%handle, address, error)
    if (status == KNELL_OK) call copy_text(address, text)
    call report(status, error, stat, errmsg)
  end subroutine

  !> The extension chooses the format: .json, .hdf5, .h5 or .dat.
  subroutine write_result(self, path, pool, stat, errmsg)
    class(knell_result), intent(in) :: self
    character(*), intent(in) :: path
    type(knell_pool), intent(in), optional :: pool
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = knell_result_write(self%handle, c_text(path), pool_handle(pool), error)
    call report(status, error, stat, errmsg)
  end subroutine

end module
