defaults:
  - forgan
  - _self_

_target_: stgan_bench.tasks.demand.models.forgan.StockGAN
_about_: StockGAN (Zhou et al., 2018), a forecaster of the next price with a convolutional discriminator
_fidelity_: description
_revision_: 1

noise: 0  # it gives one guess
from_last: true  # its losses are on standardised changes
discriminator: convolutional  # or recurrent
discriminator_steps: 1  # for each of the generator's
iterations: ${preset:400, 1500, 10000}  # of training
validate_every: ${preset:200, 100, 500}  # iterations between validation scores, which choose the weights
adversarial_weight: 0.1  # of the adversarial loss
error_weight: 1  # of the squared error
direction_weight: 1  # of the loss on the sign of the change
