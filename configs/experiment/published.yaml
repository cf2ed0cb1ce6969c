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
      - {task: series, data: ausgrid, model: gridgan}
      - {task: series, data: "ausgrid,bonn_eeg,energy,etth1,goog,mitbih,robod,sines,stocks", model: copula}
      - {task: series, data: "ausgrid,bonn_eeg,energy,etth1,mitbih,robod,stocks", model: "ar1,flow,timegan"}
      - {task: series, data: bonn_eeg, model: eeggan}
      - {task: series, data: "energy,etth1,goog,sines,stocks", model: "replay,shuffle"}
      - {task: series, data: "energy,etth1,stocks", model: "crnngan,diffusion_ts,doppelganger,gtgan,kovae,mixergan,pforcing,rcgan,tforcing,timevae,wavegan,wavenet"}
      - {task: series, data: mitbih, model: "ehrgan,simgan"}
      - {task: series, data: robod, model: occugan, seed: "0,1,2"}
      - {task: series, data: sines, model: "gtgan,rcgan,timegan", seed: "0,1,2"}
      - {task: series, data: "energy,stocks", model: "copula,gtgan,shuffle", data.drop: 0.5}
      - {task: series, data: ausgrid, model: gridgan, model.conditional: "false"}
      - {task: series, data: bonn_eeg, model: eeggan, model.one_sided: "false"}
      - {task: series, data: mitbih, model: ehrgan, model.replaced: 0}
      - {task: series, data: mitbih, model: simgan, model.simulator_weight: 0}
      - {task: series, data: bonn_eeg, model: eeggan, model.stage_iterations: 0}
      - {task: series, data: robod, model: occugan, model.steps_apart: "true"}
      - {task: trajectories, data: "eth,hotel,toy_three_ways,univ,zara1,zara2", model: "constant_velocity_sampled,social_ways"}
      - {task: trajectories, data: "eth,hotel,univ,zara1,zara2", model: "colgan,constant_velocity,gdgan,linear,social_bigat,sophie"}
      - {task: trajectories, data: "eth,hotel,univ,zara2", model: "scene_mlp,socialgan"}
      - {task: trajectories, data: zara1, model: "scene_mlp,socialgan", seed: "0,1,2"}
      - {task: trajectories, data: zara1, model: "social_bigat,sophie", model.images: "false"}
      - {task: trajectories, data: toy_three_ways, model: social_ways, model.info_weight: 0}
      - {task: trajectories, data: zara1, model: "colgan,scene_mlp", model.neighbours: 0}
      - {task: trajectories, data: zara1, model: gdgan, model.objective: none}
      - {task: trajectories, data: zara1, model: socialgan, model.objective: none, seed: "0,1,2"}
      - {task: mobility, data: "bike_chi,bike_nyc,taxi_chi,taxi_nyc", model: "gravity,radiation,replay"}
      - {task: mobility, data: "bike_chi,taxi_chi,taxi_nyc", model: mogan}
      - {task: mobility, data: bike_nyc, model: mogan, seed: "0,1,2"}
      - {task: forecast, data: "bytom,decentraland,etth1,los_loop,stocks", model: "last_value,ridge"}
      - {task: forecast, data: "bytom,decentraland,los_loop", model: "agcrn,zgcnets"}
      - {task: forecast, data: etth1, model: stochastic_mlp}
      - {task: forecast, data: "etth1,los_loop", model: historical_average}
      - {task: forecast, data: los_loop, model: "astgcn,flow,forgan,gman,particle_flow,stgcn,tgcn"}
      - {task: forecast, data: stocks, model: stockgan}
      - {task: forecast, data: los_loop, model: stochastic_mlp, seed: "0,1,2"}
      - {task: demand, data: chicago_assaults, model: "crimegan,poisson"}
      - {task: demand, data: "chicago_assaults,grid_bike_dc,grid_bike_nyc,grid_taxi_dc,grid_taxi_nyc", model: historical_average}
      - {task: demand, data: "chicago_assaults,grid_bike_dc,grid_bike_nyc,grid_taxi_dc,grid_taxi_nyc,toy_waves", model: last_value}
      - {task: demand, data: "chicago_assaults,grid_bike_dc,grid_taxi_nyc,toy_waves", model: ridge}
      - {task: demand, data: grid_bike_dc, model: dgan}
      - {task: demand, data: "grid_bike_dc,grid_taxi_nyc", model: "stochastic_mlp,stresnet"}
      - {task: demand, data: grid_taxi_nyc, model: taxi_cgan}
      - {task: demand, data: toy_waves, model: flow_dcgan}
      - {task: demand, data: grid_taxi_nyc, model: dgan, seed: "0,1,2"}
      - {task: demand, data: toy_waves, model: "flow_dcgan,last_value,ridge", data.horizon: 20}
      - {task: demand, data: grid_taxi_dc, model: regiontrans, data.lookback_days: 1, data.source: grid_taxi_nyc, data.train_days: 3}
      - {task: demand, data: grid_taxi_dc, model: regiontrans, data.lookback_days: 1, data.source: grid_taxi_nyc, data.train_days: 3, model.transfer_weight: 0}
      - {task: demand, data: grid_taxi_dc, model: "regiontrans,ridge", data.lookback_days: 1, data.train_days: 3}
      - {task: demand, data: grid_taxi_nyc, model: taxi_cgan, model.conditional: "false"}
      - {task: demand, data: toy_waves, model: flow_dcgan, model.objective: none}
      - {task: demand, data: chicago_assaults, model: crimegan, model.sequence: "false"}
      - {task: imputation, data: aqi36, model: "diffusion_ts,e2gan,flow,gaussian,gruigan,interpolation,last_value,mean,naomi"}
      - {task: anomalies, data: skab, model: "always,madgan,pca,residual,zscore"}
      - {task: anomalies, data: skab, model: madgan, model.discriminator_share: 0}
      - {task: graph, data: "citeseer,cora_ml,polblogs", model: "adamic_adar,cell,configuration,dcsbm,netgan,restart_walk"}
      - {task: embedding, data: "college_msg,cora_ml", model: netra}
      - {task: embedding, data: "college_msg,cora_ml,freebase_movies,manhattan", model: "degree,line,spectral"}
      - {task: embedding, data: cora_ml, model: "ane,gane,graphgan,progan"}
      - {task: embedding, data: "cora_ml,freebase_movies", model: megan}
      - {task: embedding, data: "cora_ml,manhattan", model: hdge}
      - {task: embedding, data: ca_grqc, model: "degree,graphgan,line,spectral", data.split: published}
      - {task: embedding, data: cora_ml, model: "ane,graphgan,megan,netra,progan", model.objective: none}
      - {task: links, data: college_msg, model: gcngan}
      - {task: links, data: "college_msg,mesh1,ucsb", model: "last_value,window_mean,window_median"}
      - {task: links, data: "mesh1,ucsb", model: networkgan}
      - {task: links, data: "mesh1,ucsb", model: gcngan, seed: "0,1,2"}
      - {task: links, data: "mesh1,ucsb", model: gcngan, model.objective: none, seed: "0,1,2"}
      - {task: recommendation, data: foursquare_nyc, model: "aoserec,apoir,habit,markov,popularity"}
      - {task: recommendation, data: foursquare_nyc, model: apoir, model.habit: "false", model.weight_decay: 0.1}
      - {task: recommendation, data: foursquare_nyc, model: "aoserec,apoir", model.objective: none}
      - {task: recommendation, data: foursquare_nyc, model: aoserec, model.oracle_share: 0}
      - {task: linking, data: foursquare_nyc, model: "adatttul,nearest_profile,shared_places"}
      - {task: linking, data: foursquare_nyc, model: "adatttul,nearest_profile,shared_places", data.places: "false"}
      - {task: linking, data: foursquare_nyc, model: adatttul, data.places: "false", model.objective: none}
      - {task: linking, data: foursquare_nyc, model: "adatttul,shared_places", data.validation: 0}
      - {task: linking, data: foursquare_nyc, model: adatttul, model.objective: none}
      - {task: activities, data: foursquare_nyc, model: "iohmm_lstm,markov,replay"}
      - {task: activities, data: foursquare_nyc, model: iohmm_lstm, model.activities: 1}
