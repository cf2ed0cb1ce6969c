step_noise: [0, 2, 8, 16]
emphasis: [innovations, whitening]
instance_noise: {low: 0.0, high: 0.8}
generator_lr: {low: 5e-4, high: 1e-2, log: true}
discriminator_lr: {low: 5e-4, high: 1e-2, log: true}
moment_weight: {low: 1.0, high: 100.0, log: true}
