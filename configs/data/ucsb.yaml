_target_: stgan_bench.sources.graphs.built_in.ucsb
_about_: Links of the UCSB wireless mesh (Ramachandran et al., 2007; Lei et al., 2019)
_tasks_: [links]
cap: 2000
file:
  path: ucsb_mesh/data.zip
  url: https://raw.githubusercontent.com/yanghaoxie/GCN-GAN-for-Weighted-Dynamic-Networks/f7ec6283312b2b5e68b847c43396bce2ade934e4/GCN-GAN/data.zip
  sha256: 0b30ee2ee626ee57ed2f0e276d58f06dd07a894fc99edd1449799a37b223eb38
