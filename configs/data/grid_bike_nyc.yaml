_target_: stgan_bench.sources.trips.built_in.published_grid
_about_: Bike trips in Manhattan, every half hour (Wang et al., 2022)
_tasks_: [demand]
mode: bike
start: "2015-10-24T00:00"
minutes: 30
holidays: ["2015-11-11", "2015-11-26", "2015-12-25", "2016-01-01", "2016-01-18"]
file:
  path: jonas/JONAS-NYC-16x8-20151024-20160131.npz
  url: https://raw.githubusercontent.com/underdoc-wang/EAST-Net/ab47f32ead4b8389496d832a5f9f62d563d44d76/data/JONAS-NYC-16x8-20151024-20160131.npz
  sha256: f0351cc8ef7e1fc0de32501104a993c5e3def0b1d6aa3925a4dd4ab15a822c1a
