hidden: [32, 48, 64, 96]
noise: [4, 8, 16, 32]
generator_lr: {low: 1e-4, high: 4e-3, log: true}
discriminator_lr: {low: 4e-4, high: 1e-2, log: true}
