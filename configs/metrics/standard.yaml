series: [discriminative, detection, quick, forecast, forecast_last_step]
