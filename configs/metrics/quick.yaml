series: [distance, copy_rate, coverage, precision,
         value_distance, increment_distance, spectrum_distance, correlation_distance]
