!> stops copy|failure: two ways in which the module stops a program.
program stops
  use checks
  use knell
  implicit none (type, external)
  type(knell_pool) :: pool, copy

  call pool%create(merge(1, -1, argument(1) == "copy"))
  copy = pool
end program
