series: [distance, value_distance, increment_distance, spectrum_distance, correlation_distance,
         coverage, precision, copy_rate]
