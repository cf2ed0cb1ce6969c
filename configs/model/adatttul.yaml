_target_: stgan_bench.tasks.linking.models.adatttul.AdattTUL
_about_: AdattTUL (Gao et al., 2020), an attentive autoencoder that names a week's user
_fidelity_: description
_revision_: 1
_tasks_: [linking]

# ${preset:quick, standard, paper}; its paper's sizes are not known, so `paper` is larger and trains for longer
width: ${preset:64, 192, 256}  # of a visit's vector, and of the code
hidden: ${preset:16, 24, 128}  # of the GRUs
dropout: 0.2  # the share of the code that training hides
hidden_visits: 0.25  # the share of a week's visits that training hides
rebuilding_weight: 0.1  # of the decoder's loss
batch_size: 64  # examples in each update
iterations: ${preset:400, 1500, 10000}  # of the last phase
lr: ${preset:1e-2, 3e-3, 1e-3}  # learning rate
weight_decay: 0.1  # pulls the weights towards 0
prior_width: 64  # of the prior's generator and critic
prior_lr: ${preset:1e-3, 5e-4, 5e-5}  # their learning rate
critic_steps: ${preset:1, 1, 5}  # for each of the generator's
adversarial_weight: ${preset:0.1, 0.1, 0.1}  # of the critic's verdict in the encoder's loss
objective: ${preset:non_saturating, non_saturating, wasserstein}  # the adversarial loss
penalty_weight: 10  # of the gradient penalty
weight_clip: 0.01  # the largest weight under objective=wasserstein
average: ${preset:0.95, 0.99, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:100, 125, 500}  # iterations between validation scores, which choose the weights
