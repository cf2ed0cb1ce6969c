# @package _global_
# Washington with three days of data: alone, fine-tuned from New York, and with RegionTrans's matching.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      seed: 0,1,2
      model: regiontrans
      data: grid_taxi_dc
      data.train_days: 3
      data.lookback_days: 1
    grids:
      - model: regiontrans,ridge
      - data.source: grid_taxi_nyc
      - data.source: grid_taxi_nyc
        model.transfer_weight: 0
