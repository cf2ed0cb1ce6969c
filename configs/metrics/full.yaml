series: [standard, predictive, predictive_all, tstr, trts, context_fid, correlational, mdd, acd,
         skewness_difference, kurtosis_difference, mmd]
