series: [standard, predictive, predictive_all, tstr, trts, context_fid, correlational, mdd, acd,
         skewness_difference, kurtosis_difference, mmd]
trajectories: [standard, kde_nll]
mobility: [standard, cut_js_mixed, cut_js_synthetic]
demand: [standard]
graph: [standard]
links: [standard]
