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
      - {data: "sines,stocks,energy", model: timegan, seed: "0,1,2"}
      - {data: "sines,stocks", model: rcgan, seed: "0,1,2"}
      - {data: sines, model: gtgan, seed: "0,1,2"}
      - {data: "stocks,energy", model: gtgan}
      - {data: energy, model: rcgan}
      - {data: "stocks,energy,etth1", model: ar1}
      - {data: "stocks,energy", model: "flow,mixergan", seed: "0,1,2"}
      - {data: "stocks,energy", data.drop: 0.5, model: gtgan, seed: "0,1,2"}
      - {data: "eth,hotel,univ,zara1,zara2", model: socialgan, seed: "0,1,2"}
      - {data: "bike_nyc,taxi_nyc,bike_chi", model: mogan, seed: "0,1,2"}
      - {data: grid_taxi_nyc, model: "dgan,stresnet", seed: "0,1,2"}
      - {data: cora_ml, model: netgan, seed: "0,1,2"}
      - {data: ucsb, model: gcngan, seed: "0,1,2"}
      - {data: etth1, model: "flow,gtgan,mixergan,rcgan,timegan"}
      - {data: "sines,goog,stocks,energy,etth1", model: "copula,replay,shuffle"}
      - {data: "stocks,energy", model: "crnngan,pforcing,tforcing,wavegan,wavenet"}
      - {data: "stocks,energy", data.drop: 0.5, model: "copula,shuffle"}
      - {data: "eth,hotel,univ,zara1,zara2", model: "constant_velocity,constant_velocity_sampled,linear"}
      - {data: "bike_nyc,taxi_nyc,bike_chi,taxi_chi", model: "gravity,radiation,replay"}
      - {data: taxi_chi, model: mogan}
      - {data: grid_bike_dc, model: "dgan,stresnet"}
      - {data: "grid_taxi_nyc,grid_bike_nyc,grid_taxi_dc,grid_bike_dc", model: "historical_average,last_value"}
      - {data: "cora_ml,citeseer,polblogs", model: "adamic_adar,cell,configuration,dcsbm"}
      - {data: polblogs, model: netgan}
      - {data: mesh1, model: gcngan}
      - {data: "ucsb,mesh1", model: "last_value,window_mean"}
