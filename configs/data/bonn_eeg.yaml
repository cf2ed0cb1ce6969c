_target_: stgan_bench.sources.timelines.built_in.eeg_segments
_about_: 500 EEG segments in five classes (Andrzejak et al., 2001)
_tasks_: [series]
_models_: {series: eeggan}
window: 768
_url_: https://raw.githubusercontent.com/arushnab/bonn-eeg-ml/7fb31cdd4e2271f39b92b25765b633f051ba446f/data
files:
  Z: {path: bonn_eeg/z.zip, url: "${..._url_}/z%20%282%29.zip", sha256: df97ad8f55dbaa0db43a84ced5ecdddbbca7ebc0f8b74e0b3f542dee87745789}
  O: {path: bonn_eeg/o.zip, url: "${..._url_}/o.zip", sha256: 82b806f39aa04bf010640154dc1bbd548fc8defc2f267653070aaf09129e72da}
  N: {path: bonn_eeg/n.zip, url: "${..._url_}/n.zip", sha256: 98ab85976b5cc8e0b77cc4d4f76a98c6457ea58184751f6f4141a8c30ff5a2c1}
  F: {path: bonn_eeg/f.zip, url: "${..._url_}/f.zip", sha256: f6cc5a5ce9bcb1f16a00cbfde7bb501cd7fe3874b549118182501aa3d509d578}
  S: {path: bonn_eeg/s.zip, url: "${..._url_}/s.zip", sha256: befda5a0f352e3bd222b2a8dafa715eb4dc6337ac2bf7a050de62a467615fc3a}
