_target_: stgan_bench.tasks.trajectories.models.socialgan.SocialGAN
_about_: SocialGAN (Gupta et al., 2018), an LSTM encoder and decoder with pooling across a scene
_revision_: 1
_tasks_: [trajectories]

# ${preset:quick, standard, paper}; `paper` is the released pooling checkpoints' recipe
embedding: 16
hidden: 32
mlp_width: 64
noise: 8
noise_per: scene  # or pedestrian
pooling: once  # or "off", or each_step
pooling_width: ${preset:32, 64, 512}
pooled: ${preset:8, 16, 8}
discriminator: ${preset:local, local, global}
discriminator_hidden: ${preset:16, 32, 48}
discriminator_relu: ${preset:false, false, true}  # on its logit, as released: it often stops the training
heading_aligned: ${preset:true, true, false}
speed_jitter: ${preset:0, 0.25, 0}  # scenes are scaled by exp(this times a normal draw), and mirrored
variety: ${preset:8, 20, 20}
variety_per: ${preset:scene, both, scene}  # or pedestrian
variety_error: ${preset:steps, positions, steps}  # the code squares steps; the paper takes distances
variety_weight: ${preset:10, 10, 1}
batch_size: ${preset:32, 16, 64}
iterations: ${preset:500, 6000, 7500}
discriminator_steps: 1
generator_lr: ${preset:5e-3, 3e-3, 1e-4}
discriminator_lr: 1e-3
clip: 2.0
average: ${preset:0.95, 0.998, 0}
validate_every: ${preset:125, 500, null}
