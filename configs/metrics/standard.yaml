series: [quick, detection, forecast, forecast_last_step, discriminative]
