_target_: hydra_plugins.stgan_bench_sweeper.SlotSweeper
max_batch_size: null
params: null
