!> Priors and the sampler. In a matrix of points, each column is a point.
module knell_sampling
  use, intrinsic :: iso_c_binding
  use knell_base
  use knell_c
  implicit none (type, external)
  private
  public :: knell_sampler, knell_likelihood_procedure, knell_progress_procedure, knell_log_prior

  abstract interface
    subroutine knell_likelihood_procedure(points, log_likelihood)
      import
      real(dp), intent(in) :: points(:, :)
      real(dp), intent(out) :: log_likelihood(:)
    end subroutine

    !> `cancel` comes in false.
    subroutine knell_progress_procedure(progress, cancel)
      import
      type(knell_progress), intent(in) :: progress
      logical, intent(inout) :: cancel
    end subroutine
  end interface

  type, extends(knell_handle) :: knell_sampler
    integer, private :: dimension = 0 !< Of the caller's own likelihood.
  contains
    procedure :: create, run, ask, tell, step, get_progress, get_summary, get_draws, save, load
  end type

  type :: callbacks
    procedure(knell_likelihood_procedure), pointer, nopass :: likelihood => null()
    procedure(knell_progress_procedure), pointer, nopass :: on_progress => null()
  end type

contains

  subroutine knell_log_prior(priors, points, log_density, stat, errmsg)
    type(knell_prior), intent(in) :: priors(:)
    real(dp), intent(in) :: points(:, :)
    real(dp), intent(out) :: log_density(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = require_columns(points, log_density, error)
    if (status == KNELL_OK) status = knell_prior_evaluate(priors, size(priors, kind=i8), points, &
      length_of(points), log_density, length_of(log_density), error)
    call report(status, error, stat, errmsg)
  end subroutine

  !> For a likelihood of the caller's. A checkpoint that was made with another `label` is refused.
  subroutine create(self, priors, options, pool, label, stat, errmsg)
    class(knell_sampler), intent(inout) :: self
    type(knell_prior), intent(in) :: priors(:)
    type(knell_sampler_options), intent(in), optional :: options
    type(knell_pool), intent(in), optional :: pool
    character(*), intent(in), optional :: label
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(kind=c_char), allocatable :: data(:)
    type(knell_error) :: error
    type(c_ptr) :: made
    integer :: status
    allocate (data(0))
    if (present(label)) data = transfer(trim(label), data)
    status = knell_sampler_create(priors, size(priors, kind=i8), options, data, &
      size(data, kind=i8), pool_handle(pool), made, error)
    call self%own(made, knell_sampler_free)
    self%dimension = size(priors)
    call report(status, error, stat, errmsg)
  end subroutine

  !> Samples to the end, or goes on after a cancellation. A built-in model takes no `likelihood`.
  subroutine run(self, likelihood, on_progress, stat, errmsg)
    class(knell_sampler), intent(inout) :: self
    procedure(knell_likelihood_procedure), optional :: likelihood
    procedure(knell_progress_procedure), optional :: on_progress
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(callbacks), target :: host
    type(c_funptr) :: c_likelihood
    type(knell_error) :: error
    integer :: status
    c_likelihood = c_null_funptr
    if (present(likelihood)) then
      host%likelihood => likelihood
      c_likelihood = c_funloc(call_likelihood)
    end if
    if (present(on_progress)) host%on_progress => on_progress
    status = knell_sampler_run(self%handle, c_likelihood, c_funloc(call_on_progress), c_loc(host), &
      error)
    call report(status, error, stat, errmsg)
  end subroutine

  function call_likelihood(points, count, dimension, values, context) result(cancelled) &
      bind(c, name="")
    integer(i8), value :: count, dimension
    real(dp), intent(in) :: points(dimension, count)
    real(dp), intent(inout) :: values(count)
    type(c_ptr), value :: context
    integer(c_int32_t) :: cancelled
    type(callbacks), pointer :: host
    call c_f_pointer(context, host)
    call host%likelihood(points, values)
    cancelled = 0
  end function

  function call_on_progress(progress, context) result(cancelled) bind(c, name="")
    type(knell_progress), intent(in) :: progress
    type(c_ptr), value :: context
    integer(c_int32_t) :: cancelled
    type(callbacks), pointer :: host
    logical :: cancel
    call c_f_pointer(context, host)
    cancel = .false.
    if (associated(host%on_progress)) call host%on_progress(progress, cancel)
    cancelled = merge(1, 0, cancel)
  end function

  !> The next points to evaluate, which may be none.
  subroutine ask(self, points, stat, errmsg)
    class(knell_sampler), intent(in) :: self
    real(dp), allocatable, intent(out) :: points(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_sampler_options) :: options
    real(dp), allocatable :: room(:, :)
    type(knell_error) :: error
    integer :: status
    integer(i8) :: count
    options = knell_sampler_options()
    status = knell_sampler_get_options(self%handle, options, error)
    allocate (room(self%dimension, options%particles))
    if (status == KNELL_OK) &
      status = knell_sampler_ask(self%handle, room, length_of(room), count, error)
    if (status == KNELL_OK) points = room(:, :count)
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine tell(self, log_likelihood, stat, errmsg)
    class(knell_sampler), intent(inout) :: self
    real(dp), intent(in) :: log_likelihood(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = knell_sampler_tell(self%handle, log_likelihood, length_of(log_likelihood), error)
    call report(status, error, stat, errmsg)
  end subroutine

  !> In place of ask and tell, for a built-in model.
  subroutine step(self, stat, errmsg)
    class(knell_sampler), intent(inout) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = knell_sampler_step(self%handle, error)
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine get_progress(self, progress, stat, errmsg)
    class(knell_sampler), intent(in) :: self
    type(knell_progress), intent(out) :: progress
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = knell_sampler_get_progress(self%handle, progress, error)
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine get_summary(self, summary, stat, errmsg)
    class(knell_sampler), intent(in) :: self
    type(knell_summary), intent(out) :: summary
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = knell_sampler_get_summary(self%handle, summary, error)
    call report(status, error, stat, errmsg)
  end subroutine

  !> Each column has the parameters, ln L, the log prior, and then what a built-in model derives.
  !> With KNELL_NOT_CONVERGED the draws come too, but are not fit for use.
  subroutine get_draws(self, draws, stat, errmsg)
    class(knell_sampler), intent(in) :: self
    real(dp), allocatable, intent(out) :: draws(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_summary) :: summary
    type(knell_error) :: error
    integer :: status
    status = knell_sampler_get_summary(self%handle, summary, error)
    if (status == KNELL_OK) then
      allocate (draws(summary%column_count, summary%draw_count))
      status = knell_sampler_get_draws(self%handle, draws, length_of(draws), error)
    end if
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine save(self, checkpoint, stat, errmsg)
    class(knell_sampler), intent(in) :: self
    integer(c_int8_t), allocatable, intent(out) :: checkpoint(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    integer(i8) :: length
    status = knell_sampler_save(self%handle, capacity=0_i8, length=length, error=error)
    if (status == KNELL_OK) then
      allocate (checkpoint(length))
      status = knell_sampler_save(self%handle, checkpoint, size(checkpoint, kind=i8), length, error)
    end if
    call report(status, error, stat, errmsg)
  end subroutine

  subroutine load(self, checkpoint, stat, errmsg)
    class(knell_sampler), intent(inout) :: self
    integer(c_int8_t), intent(in) :: checkpoint(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(knell_error) :: error
    integer :: status
    status = knell_sampler_load(self%handle, checkpoint, size(checkpoint, kind=i8), error)
    call report(status, error, stat, errmsg)
  end subroutine

end module
