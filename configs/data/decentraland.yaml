_target_: stgan_bench.sources.timelines.sensors.token
_about_: The daily price of the Decentraland token, and the graph of its 100 busiest traders (Chen et al., 2021)
_tasks_: [forecast]
start: "2017-10-14"
days: 206
skipped: 0
target: price
lookback: 7
horizon: 7
file:
  path: token_networks/Decentraland_node_features.npz
  url: https://raw.githubusercontent.com/Z-GCNETs/Z-GCNETs/e55e12466eba3f98562b9992319172422c4d09e6/token_datasets/token_data/Decentraland_node_features.npz
  sha256: 4863c084765f2413a72f7c8876a6f9ec23b1438e80b95e84bf98eb80fa8e8487
price_file:
  path: token_networks/Decentraland.txt
  url: https://raw.githubusercontent.com/Z-GCNETs/Z-GCNETs/e55e12466eba3f98562b9992319172422c4d09e6/token_datasets/prices_closed/Decentraland.txt
  sha256: d24101041f35d01153101b8d067d3d2ae191ca74b31eeea3cd7915db484fa618
edge_files:
  path: token_networks/Decentraland_edges.npz
  url: "https://raw.githubusercontent.com/Z-GCNETs/Z-GCNETs/e55e12466eba3f98562b9992319172422c4d09e6/token_datasets/token_networks/Decentraland/EdgeList_W/W_decentraland_{}.txt"
  sha256: f47ea296d71f0cfa5af79c52c52b8ef3ce97b374eafc51c0f8638c48dbff674e
