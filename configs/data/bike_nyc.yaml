_target_: stgan_bench.sources.trips.published.city
_about_: Manhattan's bike trips, 2018 and 2019 (Mauro et al., 2022)
_tasks_: [mobility]
file:
  path: mogan_od/BikeNYC.npz
  url: https://raw.githubusercontent.com/jonpappalord/GAN-flow/f860c0fab37ed151b17aa3da3ca37685e30ee426/adj/BikeNYC
  sha256: 03d520c7a065ae418bba250346a0b467e24e445bd8a4d51f83e252c36e108d93
