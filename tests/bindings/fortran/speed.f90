!> The actions of ../c/speed.c, through the module.
program speed
  use, intrinsic :: iso_c_binding, only: c_char, c_loc, c_null_char, c_sizeof
  use, intrinsic :: ieee_arithmetic, only: ieee_quiet_nan, ieee_value
  use, intrinsic :: iso_fortran_env, only: dp => real64, i8 => int64, output_unit
  use knell
  use knell_c, only: c_observatory => knell_observatory
  use knell_io
  implicit none (type, external)

  integer, parameter :: flow_dimension = 4, training_rounds = 2
  real(dp), parameter :: remnant(*) = [-21d0, -2d0, 2700d0, 0d0, 1d0]
  real(dp), parameter :: black_holes(*) = &
    [4d5, 0.7d0, 0.3d0, -0.2d0, 50d0, 1d0, 4d4, 0.8d0, 0.5d0, 2d0, 1d0]
  real(dp), parameter :: observed(*) = [0.1d0, 0.2d0, 0.3d0, 0.4d0]
  character(*), parameter :: folder = "simulated" // c_null_char

  type(knell_case) :: analysis
  type(knell_sampler) :: sampler
  type(knell_flow) :: flow
  real(dp), allocatable :: points(:, :), simulated(:, :), frequency_hz(:)
  character(:), allocatable :: path
  character(4096) :: line
  character(32) :: name
  character(KNELL_MESSAGE_SIZE) :: report
  real(dp) :: amount
  integer :: dimension, repeats, repeat, status

  do
    read (*, "(a)", iostat=status) line
    if (status /= 0) exit
    read (line, *) repeats, name, amount
    path = trim(line(index(trim(line), " ", back=.true.) + 1:))
    do repeat = 1, repeats
      call act(nint(amount))
    end do
    print "(a)", "done"
    flush (output_unit)
  end do

contains

  subroutine act(count)
    integer, intent(in) :: count
    real(dp), allocatable :: values(:), table(:, :)
    complex(dp), allocatable :: waveform(:)
    integer :: i
    select case (name)
    case ("simulate_postmerger")
      call simulate_postmerger()
    case ("simulate_mbhb")
      call simulate_black_holes(amount, "", KNELL_GALAXY_SIZE)
    case ("foreground")
      call simulate_black_holes(86400d0, path, count)
    case ("case")
      call analysis%read(path)
    case ("points")
      call analysis%read_points(path, points)
    case ("single")
      allocate (values(1))
      call analysis%evaluate(points(:, :1), values)
    case ("batch")
      allocate (values(size(points, 2)))
      call analysis%evaluate(points, values)
    case ("remnant")
      allocate (waveform(count))
      call knell_postmerger_waveform(remnant, 16384d0, waveform)
    case ("frequencies")
      frequency_hz = [(0.03d0 * i / count, i = 1, count)]
    case ("chirp")
      call knell_mbhb_waveform(black_holes, frequency_hz, table)
    case ("fit")
      call analysis%create_sampler(sampler)
      call sampler%run()
      call sampler%get_draws(table)
    case ("resume")
      call resume()
    case ("draws")
      call sampler%get_draws(table)
    case ("write")
      call write_result()
    case ("dimensions")
      dimension = count
    case ("sample")
      call sampler%create([(knell_prior(KNELL_PRIOR_UNIFORM, -10, 10), i = 1, dimension)], &
        knell_sampler_options(effective_draws=count))
      call sampler%run(gaussian)
      call sampler%get_draws(table)
    case ("pairs")
      table = reshape([(real(i, dp), i = 0, flow_dimension * count - 1)], [flow_dimension, count])
      points = sin(table)
      simulated = points + cos(3 * table) / 2
    case ("train")
      call train()
    case ("flow_draws")
      allocate (table(flow_dimension, count))
      call flow%draw(observed, 1_i8, table)
      call move_alloc(table, points)
    case ("flow_density")
      allocate (values(size(points, 2)))
      call flow%evaluate(observed, points, values)
    case default
      error stop "unknown action " // name
    end select
  end subroutine

  subroutine check(status)
    integer, intent(in) :: status
    if (status /= KNELL_OK) error stop "the simulation failed"
  end subroutine

  subroutine simulate_postmerger()
    type(knell_simulation_options) :: options
    call check(knell_simulation_options_init(options, c_sizeof(options)))
    options%duration_s = amount
    options%overwrite = 1
    call check(knell_simulation_write(options, knell_binary(), folder, report, len(report, i8)))
  end subroutine

  subroutine simulate_black_holes(duration_s, foreground, population_size)
    real(dp), intent(in) :: duration_s
    character(*), intent(in) :: foreground
    integer, intent(in) :: population_size
    type(knell_mbhb_simulation_options) :: options
    character(len(foreground) + 1, c_char), target :: text
    text = foreground // c_null_char
    call check(knell_mbhb_simulation_options_init(options, c_sizeof(options)))
    options%overwrite = 1
    options%foreground = c_loc(text)
    options%population_size = population_size
    call check(knell_mbhb_simulation_write(options, &
      c_observatory(reference_time_s=ieee_value(1d0, ieee_quiet_nan)), &
      knell_tdi_layout(duration_s=duration_s), folder, report, len(report, i8)))
  end subroutine

  subroutine resume()
    logical :: found
    call analysis%create_sampler(sampler)
    call knell_read_checkpoint(sampler, path, found)
  end subroutine

  subroutine write_result()
    type(knell_result) :: result
    call result%create(analysis, sampler, 0d0)
    call result%write(path)
  end subroutine

  subroutine gaussian(columns, log_likelihood)
    real(dp), intent(in) :: columns(:, :)
    real(dp), intent(out) :: log_likelihood(:)
    log_likelihood = -sum(columns**2, dim=1) / 2
  end subroutine

  subroutine train()
    type(knell_trainer) :: trainer
    integer :: round
    call trainer%create(points, simulated, knell_training_options(rounds=training_rounds))
    do round = 1, training_rounds
      call trainer%step()
    end do
    call trainer%create_flow(flow)
  end subroutine

end program
