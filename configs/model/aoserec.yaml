_target_: stgan_bench.tasks.recommendation.models.aoserec.AOSeRec
_about_: AOSeRec (Zhao et al., 2020), a sequence model with an oracle and a discriminator
_fidelity_: description
_revision_: 1
_tasks_: [recommendation]

# ${preset:quick, standard, paper}; its paper's sizes are not known, so `paper` is larger and trains for longer
width: ${preset:32, 32, 128}  # of a place's vector, and of the GRUs
recent: ${preset:5, 10, 20}  # the visits that the GRU reads
habit: ${preset:true, true, false}  # whether it corrects logits that come from counting visits
dropout: ${preset:0.5, 0.5, 0.2}  # the share of the state that training hides
weight_decay: ${preset:10, 10, 0.1}  # pulls the weights towards 0
candidates: ${preset:2, 3, 5}  # sequences from which the oracle is chosen
oracle_share: 0.5  # of the examples that are fed the oracle, by the end
reward_weight: 1  # of the policy gradient
warm_iterations: ${preset:200, 500, 10000}  # by likelihood alone
batch_size: ${preset:48, 64, 64}  # examples in each update
iterations: ${preset:20, 300, 5000}  # of the last phase
generator_lr: ${preset:3e-3, 3e-3, 1e-3}  # the generator's learning rate
discriminator_lr: 3e-3  # the discriminator's learning rate
betas: [0.9, 0.999]  # Adam's two decay rates
objective: non_saturating  # the adversarial loss
penalty_weight: 10  # of the gradient penalty
weight_clip: 0.01  # the largest weight under objective=wasserstein
average: ${preset:0.9, 0.99, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:20, 50, 500}  # iterations between validation scores, which choose the weights
