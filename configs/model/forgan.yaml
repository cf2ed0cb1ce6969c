_target_: stgan_bench.tasks.demand.models.forgan.ForGAN
_about_: ForGAN (Koochali et al., 2019), a conditional GAN of each series' next value
_fidelity_: code
_revision_: 1
_tasks_: [forecast, demand]

# ${preset:quick, standard, paper}
history: ${preset:6, 8, 24}  # the steps that it reads
hidden: ${preset:8, 16, 8}  # the width of the recurrent states
noise: ${preset:4, 8, 32}  # the size of the noise
discriminator: recurrent  # or convolutional
discriminator_hidden: ${preset:16, 32, 64}  # the discriminator's width
discriminator_steps: ${preset:1, 2, 2}  # for each of the generator's
from_last: ${preset:true, true, false}  # whether it forecasts the change from the last value
optimizer: ${preset:adam, adam, rmsprop}  # or rmsprop
batch_size: ${preset:128, 256, 1000}  # examples in each update
iterations: ${preset:600, 3000, 10000}  # of training
lr: ${preset:4e-3, 2e-3, 1e-3}  # learning rate
average: ${preset:0.98, 0.995, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:300, 1000, 500}  # iterations between validation scores, which choose the weights
objective: non_saturating  # the adversarial loss
instance_noise: 0  # the deviation of the noise on the discriminator's input
penalty_weight: 10  # of the gradient penalty
weight_clip: 0.01  # the largest weight under objective=wasserstein
