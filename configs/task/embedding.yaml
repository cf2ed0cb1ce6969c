# @package data
_task_: embedding
_revision_: 1
_offline_: toy_graph
_baselines_: [degree, spectral]  # cheap enough to score beside each run
_out_: vectors.csv  # suggested for `sample`
_writes_: a vector for each node
split: 0  # the seed of the edge split; or published, where the graph has one
training: 0.85  # the share of the edges that train. 1 holds none out, and gives the best vectors to use
slots: 1  # of the day, for edges with times
label_file: null  # a table of nodes and their classes, which only score
feature_file: null  # a table of nodes and numbers, for progan
graph: null  # how near the nodes lie, for hdge: a matrix, an edge list or coordinates
