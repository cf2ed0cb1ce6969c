_target_: stgan_bench.sources.trips.published.city
_about_: Chicago's taxi trips, 2018 and 2019 (Mauro et al., 2022)
_tasks_: [mobility]
file:
  path: mogan_od/TaxiCHI.npz
  url: https://raw.githubusercontent.com/jonpappalord/GAN-flow/f860c0fab37ed151b17aa3da3ca37685e30ee426/adj/TaxiCHI
  sha256: 48c0f5673315700bd2fd460aeb4fb28bc2630a8db0c9ed2a934719881e456c02
