_target_: stgan_bench.tasks.activities.models.iohmm_lstm.IOHMMLSTM
_about_: IO-HMM and LSTM (Yin et al., 2018), chains of hidden activities
_fidelity_: description
_revision_: 1
_tasks_: [activities]

# ${preset:quick, standard, paper}; its paper's sizes are not known, so `paper` is larger and trains for longer
activities: 6  # the hidden states; 1 leaves the LSTM to itself
hmm_iterations: ${preset:100, 400, 2000}  # of the HMM
hmm_lr: 0.05  # its learning rate
hidden: ${preset:48, 64, 128}  # of the LSTM
components: ${preset:8, 20, 20}  # Gaussians in the mixture of moves
batch_size: 32  # examples in each update
iterations: ${preset:500, 4000, 20000}  # of the last phase
lr: ${preset:1e-2, 4e-3, 1e-3}  # the LSTM's learning rate
weight_decay: ${preset:0.1, 0.1, 0.01}  # pulls the weights towards 0
average: ${preset:0.95, 0.995, 0.999}  # decay of the moving average of the weights; 0 keeps the last
validate_every: ${preset:250, 250, 1000}  # iterations between validation scores, which choose the weights
