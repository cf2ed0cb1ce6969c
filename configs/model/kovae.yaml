_target_: stgan_bench.tasks.series.models.kovae.KoVAE
_about_: KoVAE (Naiman et al., 2024), a sequential variational autoencoder whose prior is nearly linear
_fidelity_: code
_revision_: 2
_longest_: ${preset:96, 216, null}  # the window up to which a preset keeps to its time
_tasks_: [series]

# ${preset:quick, standard, paper}
scaling: ${preset:standard, standard, minmax}  # of each feature: minmax, standard, quantile_uniform or quantile_normal
emphasis: ${preset:innovations, innovations, none}  # a filter along time: none, innovations or whitening
emphasis_gain: 0.5  # the deviation that whitening gives the steps
emphasis_floor: 0.01  # whitening takes no deviation to be smaller
emphasis_scores: true  # whether the filtered values become normal scores
latent: ${preset:8, 24, 16}  # the size of each step's code
hidden: ${preset:16, 64, 20}  # the width of the recurrent states, in each direction
layers: ${preset:1, 1, 3}  # of the encoder and of the decoder
gap_encoder: ${preset:mask, mask, cde}  # how data with gaps is read
prior_reads: ${preset:posterior, posterior, itself}  # whose samples, in training
kl_weight: ${preset:0.3, 0.3, 0.009}  # against the summed squared error
koopman_weight: 0.03  # of the error of a linear step in the prior
output_noise: ${preset:true, true, false}  # whether samples get the decoder's noise, at the size of its errors
lr: ${preset:1e-2, 4e-3, 7e-4}  # learning rate
batch_size: ${preset:32, 64, 64}  # examples in each update
iterations: ${preset:600, 2500, 34800}  # of training
average: ${preset:0.95, 0.99, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:300, 500, null}  # iterations between validation scores, which choose the weights
