defaults:
  - /source/eth_ucy@_here_
  - _self_

_about_: The univ fold of ETH/UCY (Pellegrini et al., 2009; Lerner et al., 2007)
test: [students001, students003]
