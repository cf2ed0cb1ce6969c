# Figures that papers report, by data set. They stand in rows of their own and are never ranked.
caveats:
  series: They held nothing out, and their judges ran in TensorFlow.

# Data sets that papers show side by side, with their average.
folds: {}

figures:
  sines:
    - {model: GT-GAN, source: Jeon et al. 2022, discriminative: 0.012, predictive: 0.097}
    - {model: TimeGAN, source: Jeon et al. 2022, discriminative: 0.011, predictive: 0.093}
    - {model: RCGAN, source: Jeon et al. 2022, discriminative: 0.022, predictive: 0.097}
    - {model: Diffusion-TS, source: Yuan and Qiao 2024, discriminative: 0.006, predictive: 0.093, context_fid: 0.006, correlational: 0.015}
  stocks:
    - {model: GT-GAN, source: Jeon et al. 2022, discriminative: 0.077, predictive: 0.04}
    - {model: TimeGAN, source: Jeon et al. 2022, discriminative: 0.102, predictive: 0.038}
    - {model: RCGAN, source: Jeon et al. 2022, discriminative: 0.196, predictive: 0.04}
    - {model: Diffusion-TS, source: Yuan and Qiao 2024, discriminative: 0.067, predictive: 0.036, context_fid: 0.147, correlational: 0.004}
  energy:
    - {model: GT-GAN, source: Jeon et al. 2022, discriminative: 0.221, predictive: 0.312}
    - {model: TimeGAN, source: Jeon et al. 2022, discriminative: 0.236, predictive: 0.273}
    - {model: RCGAN, source: Jeon et al. 2022, discriminative: 0.336, predictive: 0.292}
    - {model: Diffusion-TS, source: Yuan and Qiao 2024, discriminative: 0.122, predictive: 0.25, context_fid: 0.089, correlational: 0.856}
  etth1:
    - {model: TimeGAN, source: Yuan and Qiao 2024, discriminative: 0.114, predictive: 0.124, context_fid: 0.3, correlational: 0.21}
    - {model: Diffusion-TS, source: Yuan and Qiao 2024, discriminative: 0.061, predictive: 0.119, context_fid: 0.116, correlational: 0.049}
  sines data.drop=0.3:
    - {model: GT-GAN, source: Jeon et al. 2022, discriminative: 0.363, predictive_all: 0.099}
  sines data.drop=0.5:
    - {model: GT-GAN, source: Jeon et al. 2022, discriminative: 0.372, predictive_all: 0.101}
  sines data.drop=0.7:
    - {model: GT-GAN, source: Jeon et al. 2022, discriminative: 0.278, predictive_all: 0.088}
  stocks data.drop=0.3:
    - {model: GT-GAN, source: Jeon et al. 2022, discriminative: 0.251, predictive_all: 0.021}
  stocks data.drop=0.5:
    - {model: GT-GAN, source: Jeon et al. 2022, discriminative: 0.265, predictive_all: 0.018}
  stocks data.drop=0.7:
    - {model: GT-GAN, source: Jeon et al. 2022, discriminative: 0.23, predictive_all: 0.02}
  energy data.drop=0.3:
    - {model: GT-GAN, source: Jeon et al. 2022, discriminative: 0.333, predictive_all: 0.066}
  energy data.drop=0.5:
    - {model: GT-GAN, source: Jeon et al. 2022, discriminative: 0.317, predictive_all: 0.064}
  energy data.drop=0.7:
    - {model: GT-GAN, source: Jeon et al. 2022, discriminative: 0.325, predictive_all: 0.076}
