_target_: stgan_bench.tasks.series.models.simgan.SimGAN
_about_: SimGAN (Golany et al., 2020), a GAN of heartbeats that a simulator guides
_fidelity_: code
_revision_: 1
_tasks_: [series]

# ${preset:quick, standard, paper}
scaling: ${preset:standard, standard, standard}  # of each feature: minmax, standard, quantile_uniform or quantile_normal
emphasis: ${preset:innovations, innovations, none}  # a filter along time: none, innovations or whitening
emphasis_gain: 0.5  # the deviation that whitening gives the steps
emphasis_floor: 0.01  # whitening takes no deviation to be smaller
emphasis_scores: false  # whether the filtered values become normal scores
network: ${preset:dense, dense, dcgan}  # dcgan, or the authors' small dense networks
noise: 100  # the size of the noise
width: ${preset:128, 256, 64}  # of the hidden layer, or of the narrowest convolution
simulator_weight: 1  # of the error in the simulator's equation
batch_size: 64  # examples in each update
iterations: ${preset:1500, 10000, 10000}  # of the last phase
generator_lr: ${preset:1e-3, 5e-4, 2e-4}  # the generator's learning rate
discriminator_lr: ${preset:1e-3, 1e-3, 2e-4}  # the discriminator's learning rate
betas: [0.5, 0.999]  # Adam's two decay rates
objective: non_saturating  # the adversarial loss
penalty_weight: 10  # of the gradient penalty
weight_clip: 0.01  # the largest weight under objective=wasserstein
average: ${preset:0.99, 0.998, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:500, 1000, null}  # iterations between validation scores, which choose the weights
instance_noise: 0  # the deviation of the noise on the discriminator's input
conditioning: cgan  # how labels are used: cgan or acgan
