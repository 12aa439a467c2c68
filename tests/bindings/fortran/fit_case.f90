!> fit_case CASE SEED DRAWS RESULT: writes raw draws and a result, by way of a checkpoint file.
program fit_case
  use checks
  use knell
  use knell_io
  implicit none (type, external)

  call fit(argument(1), argument(2), argument(3), argument(4))

contains

  subroutine fit(case_path, seed, draws_path, result_path)
    character(*), intent(in) :: case_path, seed, draws_path, result_path
    type(knell_case) :: analysis
    type(knell_sampler_options) :: options
    type(knell_sampler) :: sampler
    type(knell_result) :: result
    character(:), allocatable :: text
    character(32), allocatable :: names(:)
    real(dp), allocatable :: draws(:, :)
    logical :: found
    integer :: unit
    call analysis%read(case_path)
    call analysis%get_advisories(text)
    call check(len(text) == 0, text)
    call analysis%get_sampler_options(options)
    read (seed, *) options%seed
    call analysis%create_sampler(sampler, options)
    call sampler%step()
    call knell_write_checkpoint(sampler, trim(draws_path) // ".checkpoint")
    call analysis%create_sampler(sampler, options)
    call knell_read_checkpoint(sampler, trim(draws_path) // ".checkpoint", found)
    call check(found, "the checkpoint")
    call sampler%run()

    call sampler%get_draws(draws)
    call analysis%get_column_names(names)
    call check(size(names) == size(draws, 1) .and. any(names == "log_prior"), "the names")
    open (newunit=unit, file=draws_path, access="stream", status="replace")
    write (unit) draws
    close (unit)
    call result%create(analysis, sampler, 1.0_dp)
    call result%describe(text)
    call check(index(text, "Bayes factor") > 0, text)
    call result%write(result_path)
  end subroutine

end program
