series: [discriminative, discriminative_gtgan, detection, quick, forecast, forecast_last_step, tstr_accuracy,
         band_power, sliced_wasserstein, rare_precision, rare_recall, augmentation_gain, jitter_gain,
         daily_peak, daily_total, tstr_calendar, trts_calendar,
         mean_profile, first_arrival, last_departure, occupied_duration, transitions]
trajectories: [quick, obstacle_rate, neighbour_accuracy, assignment_cost,
               group_precision, group_recall, group_f1, group_precision_plain, group_recall_plain, group_f1_plain]
mobility: [quick, nrmse_js_mixed, nrmse_js_synthetic, weight_js_mixed, weight_js_synthetic,
           weight_distance_js_mixed, weight_distance_js_synthetic]
demand: [quick, energy, mase, p10_loss, p90_loss, hotspot_auc, hotspot_false_rate, hotspot_missed_rate, map_js]
forecast: [quick, energy, mase, direction, p10_loss, p90_loss, crps_3, crps_6, crps_12, rmse_3, rmse_6, rmse_12, mae_3, mae_6, mae_12]
graph: [quick, power_law, gini, edge_entropy, wedges, claws, squares, triangles_per_claw, path_length,
        largest_component, intra_community, inter_community]
links: [quick, auc, ap, auc_new, ap_new]
imputation: [quick, mae_short, mae_medium, mae_long]
anomalies: [quick]
embedding: [quick, micro_f1_10, macro_f1_10, micro_f1_50, macro_f1_50, nmi]
recommendation: [quick]
linking: [quick]
activities: [quick]
