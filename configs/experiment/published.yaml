# @package _global_
# What `make leaderboard` publishes.
device: cpu
wandb:
  mode: disabled

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      seed: 0
    grids:
      - {data: "sines,goog,stocks,energy,etth1", model: "copula,replay,shuffle"}
      - {data: "stocks,energy,etth1", model: "mixergan,flow"}
      - {data: "sines,stocks,energy,etth1", model: "timegan,gtgan,rcgan"}
      - {data: "stocks,energy", data.drop: 0.5, model: "copula,shuffle,gtgan"}
      - {data: "eth,hotel,univ,zara1,zara2", model: "constant_velocity,constant_velocity_sampled,linear,socialgan"}
      - {data: "bike_nyc,taxi_nyc,bike_chi,taxi_chi", model: "replay,gravity,radiation,mogan"}
      - {data: "grid_taxi_nyc,grid_bike_nyc,grid_taxi_dc,grid_bike_dc", model: "last_value,historical_average"}
      - {data: "grid_taxi_nyc,grid_bike_dc", model: "stresnet,dgan"}
      - {data: "cora_ml,citeseer,polblogs", model: "configuration,adamic_adar,dcsbm,cell"}
      - {data: "cora_ml,polblogs", model: netgan}
      - {data: "ucsb,mesh1", model: "last_value,window_mean,gcngan"}
