_target_: stgan_bench.sources.trips.published.city
_about_: Manhattan's taxi trips, 2018 and 2019 (Mauro et al., 2022)
_tasks_: [mobility]
file:
  path: mogan_od/TaxiNYC.npz
  url: https://raw.githubusercontent.com/jonpappalord/GAN-flow/f860c0fab37ed151b17aa3da3ca37685e30ee426/adj/TaxiNYC
  sha256: 3ff9802ff4f87ae2dae67865ac28d3a88ab5b6a600c1bf1c6ccaf43b44a7d9c7
