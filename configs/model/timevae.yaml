_target_: stgan_bench.tasks.series.models.timevae.TimeVAE
_about_: TimeVAE (Desai et al., 2021), a convolutional variational autoencoder
_fidelity_: code
_revision_: 2
_tasks_: [series]

# ${preset:quick, standard, paper}
scaling: ${preset:standard, standard, minmax}  # of each feature: minmax, standard, quantile_uniform or quantile_normal
emphasis: ${preset:innovations, innovations, none}  # a filter along time: none, innovations or whitening
emphasis_gain: 0.5  # the deviation that whitening gives the steps
emphasis_floor: 0.01  # whitening takes no deviation to be smaller
emphasis_scores: true  # whether the filtered values become normal scores
filters: ${preset:[16, 32], [64], [50, 100, 200]}  # of the encoder's convolutions; the decoder has them in reverse
latent: ${preset:16, 160, 8}  # the size of the code
reconstruction_weight: ${preset:2, 1.5, 3}  # against the KL term
output_noise: ${preset:true, true, false}  # whether samples get the decoder's noise, at the size of its errors
lr: ${preset:3e-3, 2e-3, 1e-3}  # learning rate
batch_size: ${preset:32, 64, 16}  # examples in each update
iterations: ${preset:1000, 5000, 100000}  # of training
average: ${preset:0.98, 0.995, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:500, 1000, null}  # iterations between validation scores, which choose the weights
