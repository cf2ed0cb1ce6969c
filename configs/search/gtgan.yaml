noise: [repeated, wiener]
likelihood_every: [2, 8, 32]
generator_lr: {low: 2e-4, high: 1e-2, log: true}
discriminator_lr: {low: 4e-4, high: 1e-2, log: true}
moment_weight: {low: 1.0, high: 100.0, log: true}
