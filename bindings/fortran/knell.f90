!> knell on arrays. The constants and plain types are those of knell.h, which documents them.
module knell
  use knell_base, only: knell_library_version, knell_pool
  use knell_c, c_observatory => knell_observatory
  use knell_flows
  use knell_ground
  use knell_sampling
  use knell_space
  implicit none (type, external)
  private :: c_observatory
end module
