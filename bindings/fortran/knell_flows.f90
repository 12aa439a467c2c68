!> Flow matching: learning a posterior from simulations, and drawing from it.
module knell_flows
  use, intrinsic :: iso_c_binding
  use knell_base
  use knell_c
  implicit none (type, external)
  private
  public :: knell_flow, knell_trainer

  !> For a black-hole fit, set `options%flow = flow%handle`.
  type, extends(knell_handle) :: knell_flow
  contains
    procedure :: draw, evaluate
  end type

  type, extends(knell_handle) :: knell_trainer
  contains
    procedure :: create, step, get_progress, create_flow
  end type

contains

  !> Each column of `parameters` is drawn from a prior, and that of `data` simulated from it.
  subroutine create(self, parameters, data, options, pool, stat, errmsg)
    class(knell_trainer), intent(inout) :: self
    real(dp), intent(in) :: parameters(:, :), data(:, :)
    type(knell_training_options), intent(in), optional :: options
    type(knell_pool), intent(in), optional :: pool
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: made
    type(knell_error) :: error
    integer :: status
    made = c_null_ptr
    status = require_size("a row of data", size(data, 2, i8), size(parameters, 2, i8), error)
    if (status == KNELL_OK) status = knell_trainer_create(parameters, length_of(parameters), data, &
      length_of(data), size(data, 2, i8), options, pool_handle(pool), made, error)
    call self%own(made, knell_trainer_free)
    call report(status, error, stat, errmsg)
  end subroutine

  !> Trains for one round.
  subroutine step(self, stat, errmsg)
    class(knell_trainer), intent(inout) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = knell_trainer_step(self%handle, error)
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine get_progress(self, progress, stat, errmsg)
    class(knell_trainer), intent(in) :: self
    type(knell_training_progress), intent(out) :: progress
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = knell_trainer_get_progress(self%handle, progress, error)
    call report(status, error, stat, errmsg)
  end subroutine

  !> The flow with the least validation loss so far.
  subroutine create_flow(self, flow, stat, errmsg)
    class(knell_trainer), intent(in) :: self
    type(knell_flow), intent(inout) :: flow
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: made
    type(knell_error) :: error
    integer :: status
    status = knell_trainer_create_flow(self%handle, made, error)
    call flow%own(made, knell_flow_free)
    call report(status, error, stat, errmsg)
  end subroutine

  !> Fills each column of `draws` with parameters, given the data.
  subroutine draw(self, data, seed, draws, pool, stat, errmsg)
    class(knell_flow), intent(in) :: self
    real(dp), intent(in) :: data(:)
    integer(i8), intent(in) :: seed
    real(dp), intent(out) :: draws(:, :)
    type(knell_pool), intent(in), optional :: pool
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    integer(i8) :: dimension, data_count
    status = knell_flow_get_shape(self%handle, dimension, data_count, error)
    if (status == KNELL_OK) &
      status = require_size("a column of draws", size(draws, 1, i8), dimension, error)
    if (status == KNELL_OK) status = knell_flow_draw(self%handle, data, length_of(data), seed, &
      draws, length_of(draws), pool_handle(pool), error)
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine evaluate(self, data, points, log_density, pool, stat, errmsg)
    class(knell_flow), intent(in) :: self
    real(dp), intent(in) :: data(:), points(:, :)
    real(dp), intent(out) :: log_density(:)
    type(knell_pool), intent(in), optional :: pool
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = require_columns(points, log_density, error)
    if (status == KNELL_OK) status = knell_flow_evaluate(self%handle, data, length_of(data), &
      points, length_of(points), log_density, length_of(log_density), pool_handle(pool), error)
    call report(status, error, stat, errmsg)
  end subroutine

end module
