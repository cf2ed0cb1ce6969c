_target_: vae.VAE
_about_: A variational autoencoder of the flattened window
_tasks_: [series]

latent: 16
lr: 1e-3
iterations: ${preset:500, 5000, 5000}  # quick, standard, paper
