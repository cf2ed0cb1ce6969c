hidden: [24, 32, 48, 64]
generator_lr: {low: 2e-4, high: 4e-3, log: true}
discriminator_lr: {low: 4e-4, high: 8e-3, log: true}
supervised_weight: {low: 0.1, high: 100.0, log: true}
moment_weight: {low: 0.1, high: 100.0, log: true}
