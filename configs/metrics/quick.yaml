series: [distance, copy_rate, coverage, precision, lost_columns,
         value_distance, increment_distance, spectrum_distance, correlation_distance, membership,
         category_shares, category_transitions, category_relation, missing_share, missing_run, length_distance,
         broken_rules, daily_profile, weekly_profile, long_autocorrelation, daily_spread, seam_jump]
trajectories: [ade_scene, fde_scene, ade_pedestrian, fde_pedestrian, collision_rate, energy, ade_mean, fde_mean]
mobility: [distance, copy_rate, cpc_js_mixed, cpc_js_synthetic]
demand: [crps, rmse, mae, mape, interval_coverage]
forecast: [crps, rmse, mae, mape, interval_coverage]
graph: [auc, ap, edge_overlap, structure_distance, max_degree, triangles, assortativity, transitivity]
links: [rmse, mae, kl, mismatch, kl_published, rmse_over_n]
imputation: [mae, rmse, mre, crps, interval_coverage]
anomalies: [ap, auc, f1, false_alarm_rate, missed_alarm_rate, delay, alarm_rate]
embedding: [auc, ap, accuracy, r2, r2_crime, r2_check_ins]
recommendation: [ndcg, precision_5, precision_10, recall_5, recall_10, bleu,
                 ndcg_new, precision_new_5, precision_new_10, recall_new_5, recall_new_10]
linking: [accuracy, top_5, macro_f1]
activities: [distance, copy_rate, length_distance, hour_distance, transition_distance, jump_distance, gyration_distance]
