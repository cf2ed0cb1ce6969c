step_noise: [0, 1, 4, 8]
instance_noise: {low: 0.05, high: 0.8, log: true}
generator_lr: {low: 5e-4, high: 1e-2, log: true}
discriminator_lr: {low: 5e-4, high: 1e-2, log: true}
moment_weight: {low: 1.0, high: 30.0, log: true}
step_weight: {low: 0.1, high: 3.0, log: true}
