_target_: stgan_bench.sources.timelines.sensors.token
_about_: The daily price of the Bytom token, and the graph of its 100 busiest traders (Chen et al., 2021)
_tasks_: [forecast]
start: "2017-08-08"
days: 285
skipped: 12
target: price
lookback: 7
horizon: 7
file:
  path: token_networks/Bytom_node_features.npz
  url: https://raw.githubusercontent.com/Z-GCNETs/Z-GCNETs/e55e12466eba3f98562b9992319172422c4d09e6/token_datasets/token_data/Bytom_node_features.npz
  sha256: 59babdb08247f3a75cec4b857762eacf30ff92ca8a620045048555de9bac4327
price_file:
  path: token_networks/Bytom.txt
  url: https://raw.githubusercontent.com/Z-GCNETs/Z-GCNETs/e55e12466eba3f98562b9992319172422c4d09e6/token_datasets/prices_closed/Bytom.txt
  sha256: b4567b3dac12a43bf9d76eb161d11f43cd074ae18f14cda5ce5c72d0adb604d7
edge_files:
  path: token_networks/Bytom_edges.npz
  url: "https://raw.githubusercontent.com/Z-GCNETs/Z-GCNETs/e55e12466eba3f98562b9992319172422c4d09e6/token_datasets/token_networks/Bytom/EdgeList_W/W_Bytom{}.txt"
  sha256: 4004e1d36eb0dbbc55efc7817bb49ae557386f87f59496ee8909f7e2fc535cda
