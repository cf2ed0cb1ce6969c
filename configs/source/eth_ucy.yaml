_target_: stgan_bench.sources.tracks.built_in.eth_ucy
_tasks_: [trajectories]
annotation: resampled  # of the ETH scene: SocialGAN's, or the original
files:
  biwi_eth:
    path: eth_ucy/biwi_eth.txt
    url: https://raw.githubusercontent.com/StanfordASL/Trajectron-plus-plus/1031c7bd1a444273af378c1ec1dcca907ba59830/experiments/pedestrians/raw/raw/all_data/biwi_eth.txt
    sha256: cf8d3fd342a15f409ebc2a1fc76b91a0f06390bd21f1e11410f3859331ab082b
  biwi_hotel:
    path: eth_ucy/biwi_hotel.txt
    url: https://raw.githubusercontent.com/StanfordASL/Trajectron-plus-plus/1031c7bd1a444273af378c1ec1dcca907ba59830/experiments/pedestrians/raw/raw/all_data/biwi_hotel.txt
    sha256: 9caa771bb9153d6b809dd0916b6f86761b641e6bbb15e766c1de3133fbbb7fcf
  crowds_zara01:
    path: eth_ucy/crowds_zara01.txt
    url: https://raw.githubusercontent.com/StanfordASL/Trajectron-plus-plus/1031c7bd1a444273af378c1ec1dcca907ba59830/experiments/pedestrians/raw/raw/all_data/crowds_zara01.txt
    sha256: 1147a1962a09abfb86f28c6cddcac862e095a0cf129b3016385b69eacdd09d85
  crowds_zara02:
    path: eth_ucy/crowds_zara02.txt
    url: https://raw.githubusercontent.com/StanfordASL/Trajectron-plus-plus/1031c7bd1a444273af378c1ec1dcca907ba59830/experiments/pedestrians/raw/raw/all_data/crowds_zara02.txt
    sha256: 8a649d0f8c9ae75c87c4d23a85f892786b0aa30266e996c7be03e69dafff22ff
  crowds_zara03:
    path: eth_ucy/crowds_zara03.txt
    url: https://raw.githubusercontent.com/StanfordASL/Trajectron-plus-plus/1031c7bd1a444273af378c1ec1dcca907ba59830/experiments/pedestrians/raw/raw/all_data/crowds_zara03.txt
    sha256: 16b3e899932c4baacd07f45013d5b921f90bc5a29eb2b0fe42f4d7c904ac3108
  students001:
    path: eth_ucy/students001.txt
    url: https://raw.githubusercontent.com/StanfordASL/Trajectron-plus-plus/1031c7bd1a444273af378c1ec1dcca907ba59830/experiments/pedestrians/raw/raw/all_data/students001.txt
    sha256: a6d87f278d94136fe39b8be91555487a29ac77259ae403b9dba2d5c18caf7b5b
  students003:
    path: eth_ucy/students003.txt
    url: https://raw.githubusercontent.com/StanfordASL/Trajectron-plus-plus/1031c7bd1a444273af378c1ec1dcca907ba59830/experiments/pedestrians/raw/raw/all_data/students003.txt
    sha256: e25798b660634330aa89f8bb259425de720e84d0873902726c1d1f4ccff21d6c
  uni_examples:
    path: eth_ucy/uni_examples.txt
    url: https://raw.githubusercontent.com/StanfordASL/Trajectron-plus-plus/1031c7bd1a444273af378c1ec1dcca907ba59830/experiments/pedestrians/raw/raw/all_data/uni_examples.txt
    sha256: 61f432c0ab3070ed0ef150fbeabcd7baf839cab5495a46e6105bd747f0a092a7
original_file:
  path: eth_original/obsmat.txt
  url: https://raw.githubusercontent.com/crowdbotp/OpenTraj/97ec1d5e1b579f26febeaa9083705952deac338a/datasets/ETH/seq_eth/obsmat.txt
  sha256: d452ae2185ecb1164c2fdf31e75f6236f4c2ffc02c751a6b2ae921740cbc60d1
