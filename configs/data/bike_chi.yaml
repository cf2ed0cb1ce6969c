_target_: stgan_bench.sources.trips.published.city
_about_: Chicago's bike trips, 2018 and 2019 (Mauro et al., 2022)
_tasks_: [mobility]
file:
  path: mogan_od/BikeCHI.npz
  url: https://raw.githubusercontent.com/jonpappalord/GAN-flow/f860c0fab37ed151b17aa3da3ca37685e30ee426/adj/BikeCHI
  sha256: d9e06785a8112128d6d50e74e0005b9a7e29f2ce3164e9fca56aa0aa3fa1f1f2
