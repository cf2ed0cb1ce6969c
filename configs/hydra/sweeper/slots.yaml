_target_: hydra_plugins.stgan_bench_sweeper.SlotSweeper
params: null
grids: null
