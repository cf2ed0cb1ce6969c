# @package _global_
# Every adversarial objective, on a recurrent GAN and on ours. Each has the rates that were tuned for the model's own.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      data: stocks
      model: rcgan,mixergan
      model.objective: non_saturating,minimax,least_squares,hinge,wasserstein,wasserstein_gp,relativistic,f_kl,f_reverse_kl,f_pearson,f_hellinger,f_js
      seed: 0,1,2
