# Figures that papers report, by task and data set. They stand in rows of their own and are never ranked.

# Data sets that papers show side by side, with their average.
folds:
  ETH/UCY:
    data: [eth, hotel, univ, zara1, zara2]
    metrics: [[ade_scene, fde_scene], [ade_pedestrian, fde_pedestrian]]

tasks:
  series:
    caveat: They held nothing out, and scores from different judges are not comparable.
    figures:
      sines:
        - {model: TimeVAE, source: Yuan and Qiao 2024, discriminative: 0.041, predictive: 0.093}
        - {model: GT-GAN, source: Jeon et al. 2022, discriminative_gtgan: 0.012, predictive: 0.097}
        - {model: TimeGAN, source: Jeon et al. 2022, discriminative: 0.011, predictive: 0.093}
        - {model: RCGAN, source: Jeon et al. 2022, discriminative: 0.022, predictive: 0.097}
        - {model: Diffusion-TS, source: Yuan and Qiao 2024, discriminative: 0.006, predictive: 0.093, context_fid: 0.006, correlational: 0.015}
        - {model: C-RNN-GAN, source: Jeon et al. 2022, discriminative: 0.229, predictive: 0.127}
        - {model: T-Forcing, source: Jeon et al. 2022, discriminative: 0.495, predictive: 0.15}
        - {model: P-Forcing, source: Jeon et al. 2022, discriminative: 0.43, predictive: 0.116}
        - {model: WaveNet, source: Jeon et al. 2022, discriminative: 0.158, predictive: 0.117}
        - {model: WaveGAN, source: Jeon et al. 2022, discriminative: 0.277, predictive: 0.134}
      stocks:
        - {model: TimeVAE, source: Yuan and Qiao 2024, discriminative: 0.145, predictive: 0.039}
        - {model: GT-GAN, source: Jeon et al. 2022, discriminative: 0.077, predictive: 0.04}
        - {model: TimeGAN, source: Jeon et al. 2022, discriminative: 0.102, predictive: 0.038}
        - {model: RCGAN, source: Jeon et al. 2022, discriminative: 0.196, predictive: 0.04}
        - {model: Diffusion-TS, source: Yuan and Qiao 2024, discriminative: 0.067, predictive: 0.036, context_fid: 0.147, correlational: 0.004}
        - {model: C-RNN-GAN, source: Jeon et al. 2022, discriminative: 0.399, predictive: 0.038}
        - {model: T-Forcing, source: Jeon et al. 2022, discriminative: 0.226, predictive: 0.038}
        - {model: P-Forcing, source: Jeon et al. 2022, discriminative: 0.257, predictive: 0.043}
        - {model: WaveNet, source: Jeon et al. 2022, discriminative: 0.232, predictive: 0.042}
        - {model: WaveGAN, source: Jeon et al. 2022, discriminative: 0.217, predictive: 0.041}
      energy:
        - {model: TimeVAE, source: Yuan and Qiao 2024, discriminative: 0.499, predictive: 0.292}
        - {model: GT-GAN, source: Jeon et al. 2022, discriminative_gtgan: 0.221, predictive: 0.312}
        - {model: TimeGAN, source: Jeon et al. 2022, discriminative: 0.236, predictive: 0.273}
        - {model: RCGAN, source: Jeon et al. 2022, discriminative: 0.336, predictive: 0.292}
        - {model: Diffusion-TS, source: Yuan and Qiao 2024, discriminative: 0.122, predictive: 0.25, context_fid: 0.089, correlational: 0.856}
        - {model: C-RNN-GAN, source: Jeon et al. 2022, discriminative: 0.499, predictive: 0.483}
        - {model: T-Forcing, source: Jeon et al. 2022, discriminative: 0.483, predictive: 0.315}
        - {model: P-Forcing, source: Jeon et al. 2022, discriminative: 0.412, predictive: 0.303}
        - {model: WaveNet, source: Jeon et al. 2022, discriminative: 0.397, predictive: 0.311}
        - {model: WaveGAN, source: Jeon et al. 2022, discriminative: 0.363, predictive: 0.307}
      etth1:
        - {model: TimeVAE, source: Yuan and Qiao 2024, discriminative: 0.209, predictive: 0.126}
        - {model: TimeGAN, source: Yuan and Qiao 2024, discriminative: 0.114, predictive: 0.124, context_fid: 0.3, correlational: 0.21}
        - {model: Diffusion-TS, source: Yuan and Qiao 2024, discriminative: 0.061, predictive: 0.119, context_fid: 0.116, correlational: 0.049}
      sines data.drop=0.3:
        - {model: GT-GAN, source: Jeon et al. 2022, discriminative_gtgan: 0.363, predictive_all: 0.099}
      sines data.drop=0.5:
        - {model: GT-GAN, source: Jeon et al. 2022, discriminative_gtgan: 0.372, predictive_all: 0.101}
      sines data.drop=0.7:
        - {model: GT-GAN, source: Jeon et al. 2022, discriminative_gtgan: 0.278, predictive_all: 0.088}
      stocks data.drop=0.3:
        - {model: GT-GAN, source: Jeon et al. 2022, discriminative: 0.251, predictive_all: 0.021}
      stocks data.drop=0.5:
        - {model: GT-GAN, source: Jeon et al. 2022, discriminative: 0.265, predictive_all: 0.018}
      stocks data.drop=0.7:
        - {model: GT-GAN, source: Jeon et al. 2022, discriminative: 0.23, predictive_all: 0.02}
      energy data.drop=0.3:
        - {model: GT-GAN, source: Jeon et al. 2022, discriminative_gtgan: 0.333, predictive_all: 0.066}
      energy data.drop=0.5:
        - {model: GT-GAN, source: Jeon et al. 2022, discriminative_gtgan: 0.317, predictive_all: 0.064}
      energy data.drop=0.7:
        - {model: GT-GAN, source: Jeon et al. 2022, discriminative_gtgan: 0.325, predictive_all: 0.076}
  trajectories:
    caveat: They are single runs of released weights.
    figures:
      eth:
        - {model: SGAN-20V-20, source: the model zoo of Gupta et al. 2018, ade_scene: 0.71, fde_scene: 1.29}
        - {model: SGAN-20VP-20, source: the model zoo of Gupta et al. 2018, ade_scene: 0.77, fde_scene: 1.39}
      hotel:
        - {model: SGAN-20V-20, source: the model zoo of Gupta et al. 2018, ade_scene: 0.48, fde_scene: 1.02}
        - {model: SGAN-20VP-20, source: the model zoo of Gupta et al. 2018, ade_scene: 0.43, fde_scene: 0.88}
      univ:
        - {model: SGAN-20V-20, source: the model zoo of Gupta et al. 2018, ade_scene: 0.56, fde_scene: 1.18}
        - {model: SGAN-20VP-20, source: the model zoo of Gupta et al. 2018, ade_scene: 0.75, fde_scene: 1.5}
      zara1:
        - {model: SGAN-20V-20, source: the model zoo of Gupta et al. 2018, ade_scene: 0.34, fde_scene: 0.69}
        - {model: SGAN-20VP-20, source: the model zoo of Gupta et al. 2018, ade_scene: 0.34, fde_scene: 0.68}
      zara2:
        - {model: SGAN-20V-20, source: the model zoo of Gupta et al. 2018, ade_scene: 0.31, fde_scene: 0.64}
        - {model: SGAN-20VP-20, source: the model zoo of Gupta et al. 2018, ade_scene: 0.36, fde_scene: 0.73}
  mobility:
    caveat: They are single runs, and there Radiation was built from the test days.
    figures:
      bike_nyc:
        - {model: MoGAN, source: Mauro et al. 2022, cpc_js_mixed: 0.06, cpc_js_synthetic: 0.08}
        - {model: Gravity, source: Mauro et al. 2022, cpc_js_mixed: 0.46, cpc_js_synthetic: 0.15}
        - {model: Radiation, source: Mauro et al. 2022, cpc_js_mixed: 0.72, cpc_js_synthetic: 0.12}
      taxi_nyc:
        - {model: MoGAN, source: Mauro et al. 2022, cpc_js_mixed: 0.09, cpc_js_synthetic: 0.11}
        - {model: Gravity, source: Mauro et al. 2022, cpc_js_mixed: 0.53, cpc_js_synthetic: 0.14}
        - {model: Radiation, source: Mauro et al. 2022, cpc_js_mixed: 0.83, cpc_js_synthetic: 0.15}
      bike_chi:
        - {model: MoGAN, source: Mauro et al. 2022, cpc_js_mixed: 0.14, cpc_js_synthetic: 0.16}
        - {model: Gravity, source: Mauro et al. 2022, cpc_js_mixed: 0.29, cpc_js_synthetic: 0.25}
        - {model: Radiation, source: Mauro et al. 2022, cpc_js_mixed: 0.56, cpc_js_synthetic: 0.26}
      taxi_chi:
        - {model: MoGAN, source: Mauro et al. 2022, cpc_js_mixed: 0.08, cpc_js_synthetic: 0.09}
        - {model: Gravity, source: Mauro et al. 2022, cpc_js_mixed: 0.39, cpc_js_synthetic: 0.11}
        - {model: Radiation, source: Mauro et al. 2022, cpc_js_mixed: 0.79, cpc_js_synthetic: 0.13}
  graph:
    caveat: They are on another split of the edges.
    figures:
      cora_ml:
        - {model: NetGAN (100M walks), source: Bojchevski et al. 2018, auc: 0.9519, ap: 0.9524}
        - {model: DC-SBM, source: Bojchevski et al. 2018, auc: 0.9603, ap: 0.9515}
      citeseer:
        - {model: NetGAN (100M walks), source: Bojchevski et al. 2018, auc: 0.963, ap: 0.9689}
        - {model: DC-SBM, source: Bojchevski et al. 2018, auc: 0.9477, ap: 0.9313}
      polblogs:
        - {model: NetGAN (100M walks), source: Bojchevski et al. 2018, auc: 0.9551, ap: 0.9483}
        - {model: DC-SBM, source: Bojchevski et al. 2018, auc: 0.9546, ap: 0.9493}
  links:
    caveat: The released snapshots may not be exactly those that were scored.
    figures:
      ucsb data.targets=988 data.validation=0:
        - {model: GCN-GAN, source: Lei et al. 2019, rmse_over_n: 5.1154, kl_published: 0.3247, mismatch: 0.0133}
  linking:
    caveat: They are from one comparison on this split.
    figures:
      foursquare_nyc data.validation=0:
        - {model: MARC, source: Petry et al. 2020, accuracy: 0.9864}
        - {model: TULVAE, source: Petry et al. 2020, accuracy: 0.5433}
        - {model: Bi-TULER, source: Petry et al. 2020, accuracy: 0.482}
