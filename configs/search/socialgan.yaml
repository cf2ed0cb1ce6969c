generator_lr: {low: 2e-4, high: 5e-3, log: true}
variety_weight: {low: 0.3, high: 100.0, log: true}
speed_jitter: {low: 0.0, high: 0.5}
variety_per: [scene, pedestrian]
