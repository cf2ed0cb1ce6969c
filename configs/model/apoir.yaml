_target_: stgan_bench.tasks.recommendation.models.apoir.APOIR
_about_: APOIR (Zhou et al., 2019), a recommender that plays against a pairwise ranker
_fidelity_: description
_revision_: 1
_tasks_: [recommendation]

# ${preset:quick, standard, paper}; its paper's sizes are not known, so `paper` is larger and trains for longer
width: ${preset:32, 32, 64}  # of a place's vector, and of the GRUs
recent: ${preset:5, 10, 20}  # the visits that the GRU reads
habit: ${preset:true, true, false}  # whether it corrects logits that come from counting visits
dropout: ${preset:0.5, 0.5, 0.2}  # the share of the state that training hides
weight_decay: ${preset:10, 10, 0.1}  # pulls the weights towards 0
proposals: 10  # places that the recommender draws for each example
likelihood_weight: ${preset:1, 1, 0}  # of the likelihood, once the discriminator joins
reward_weight: ${preset:0.1, 0.1, 1}  # of the policy gradient
warm_iterations: ${preset:200, 200, 10000}  # by likelihood alone
batch_size: 128  # examples in each update
iterations: ${preset:100, 600, 10000}  # of the last phase
generator_lr: ${preset:3e-3, 3e-3, 1e-3}  # the generator's learning rate
discriminator_lr: 1e-2  # the discriminator's learning rate
betas: [0.9, 0.999]  # Adam's two decay rates
objective: relativistic  # the adversarial loss
penalty_weight: 10  # of the gradient penalty
weight_clip: 0.01  # the largest weight under objective=wasserstein
average: ${preset:0.9, 0.99, 0}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:50, 50, 500}  # iterations between validation scores, which choose the weights
