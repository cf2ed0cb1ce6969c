series: [standard, predictive, predictive_all, tstr, trts, context_fid, correlational, mdd, acd,
         skewness_difference, kurtosis_difference, mmd]
trajectories: [standard, kde_nll]
mobility: [standard, cut_js_mixed, cut_js_synthetic]
demand: [standard, direction, crps_3, crps_6, crps_12, rmse_3, rmse_6, rmse_12, mae_3, mae_6, mae_12]
forecast: [standard]
graph: [standard]
links: [standard]
