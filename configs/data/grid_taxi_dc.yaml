_target_: stgan_bench.sources.trips.built_in.published_grid
_about_: Taxi trips in Washington, hourly (Wang et al., 2022)
_tasks_: [demand]
mode: taxi
start: "2015-10-24T00:00"
minutes: 60
holidays: ["2015-11-11", "2015-11-26", "2015-12-25", "2016-01-01", "2016-01-18"]
file:
  path: jonas/JONAS-DC-9x12-20151024-20160131.npz
  url: https://raw.githubusercontent.com/underdoc-wang/EAST-Net/ab47f32ead4b8389496d832a5f9f62d563d44d76/data/JONAS-DC-9x12-20151024-20160131.npz
  sha256: dff48e41bb2368231cb1cd280daa06721862cc919eac4e3d13c3630af19a46ee
