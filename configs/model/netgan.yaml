_target_: stgan_bench.tasks.graph.models.netgan.NetGAN
_about_: NetGAN (Bojchevski et al., 2018), a Wasserstein GAN over random walks
_revision_: 1
_tasks_: [graph]

# ${preset:quick, standard, paper}
walk_length: ${preset:3, 8, 16}
p: 1.0  # node2vec's return and in-out parameters
q: 1.0
noise: 16
generator_hidden: 40
generator_embedding: ${preset:32, 64, 128}
critic_hidden: 30
critic_embedding: ${preset:32, 32, 128}
batch_size: 128
iterations: ${preset:600, 7000, 50000}
critic_steps: ${preset:2, 2, 3}
generator_lr: ${preset:1e-2, 1e-2, 3e-4}
critic_lr: ${preset:1e-2, 5e-3, 3e-4}
generator_l2: ${preset:0, 0, 1e-7}
critic_l2: ${preset:0, 0, 5e-5}
penalty_weight: ${preset:1, 0.01, 10}
first_temperature: ${preset:1, 3, 5}
cooling: ${preset:1e-3, 1e-4, 5e-5}  # the temperature falls as exp(-cooling × iteration)
last_temperature: 0.5
average: ${preset:0.95, 0.995, 0}
stop: validation  # or overlap
patience: ${preset:null, null, 5}
overlap: 0.5
validate_every: ${preset:600, 1000, 500}
validation_walks: ${preset:50000, 200000, 1000000}
walks: ${preset:150000, 2000000, 500000}
