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
      - {data: "energy,etth1,goog,sines,stocks", model: "copula,replay,shuffle"}
      - {data: "energy,etth1,stocks", model: "ar1,crnngan,diffusion_ts,doppelganger,flow,gtgan,kovae,mixergan,pforcing,rcgan,tforcing,timegan,timevae,wavegan,wavenet"}
      - {data: sines, model: "gtgan,rcgan,timegan", seed: "0,1,2"}
      - {data: "energy,stocks", data.drop: 0.5, model: "copula,gtgan,shuffle"}
      - {data: "eth,hotel,univ,zara1,zara2", model: "constant_velocity,constant_velocity_sampled,linear"}
      - {data: "eth,hotel,univ,zara1,zara2", model: socialgan, seed: "0,1,2"}
      - {data: "bike_chi,bike_nyc,taxi_chi,taxi_nyc", model: "gravity,radiation,replay"}
      - {data: "bike_chi,bike_nyc,taxi_nyc", model: mogan, seed: "0,1,2"}
      - {data: taxi_chi, model: mogan}
      - {data: "grid_bike_dc,grid_bike_nyc,grid_taxi_dc,grid_taxi_nyc", model: "historical_average,last_value"}
      - {data: "grid_bike_dc,grid_taxi_nyc", model: "dgan,stresnet"}
      - {data: grid_taxi_nyc, model: "ridge,stochastic_mlp"}
      - {data: los_loop, model: "agcrn,astgcn,flow,forgan,gman,historical_average,particle_flow,stgcn,stochastic_mlp,tgcn,zgcnets"}
      - {data: "los_loop,stocks", model: "last_value,ridge"}
      - {data: stocks, model: stockgan}
      - {data: "citeseer,cora_ml,polblogs", model: "adamic_adar,cell,configuration,dcsbm"}
      - {data: cora_ml, model: netgan, seed: "0,1,2"}
      - {data: polblogs, model: netgan}
      - {data: mesh1, model: gcngan}
      - {data: "mesh1,ucsb", model: "last_value,window_mean"}
      - {data: ucsb, model: gcngan, seed: "0,1,2"}
