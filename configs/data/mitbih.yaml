_target_: stgan_bench.sources.timelines.heartbeats.mitbih
_about_: Labelled heartbeats of six patients (Moody and Mark, 2001)
_tasks_: [series]
_models_: {series: simgan}
window: 216
tested: ["200", "213", "232"]
_url_: https://raw.githubusercontent.com/lxy764139720/mit-bih_ecg_recognition/ad2d1e6278ea214981682ca36ddcbf906e4627a3/ecg_data
files:
  hea_200: {path: mitbih/200.hea, url: "${..._url_}/200.hea", sha256: c113e6cba03818be0a2e2e4b87feaf868b00b9d499a0053cf8ecfe9c892b2ae3}
  dat_200: {path: mitbih/200.dat, url: "${..._url_}/200.dat", sha256: a9e203b3807b9fcd3647cde03444437cb8eec7f5128a8eb413edafb394272e0f}
  atr_200: {path: mitbih/200.atr, url: "${..._url_}/200.atr", sha256: f9624a11696760427d75314a78c31f89ca3c446af855890c8f8b66cddd8b3a3f}
  hea_208: {path: mitbih/208.hea, url: "${..._url_}/208.hea", sha256: 64c411f07144519ef0070e7aa7b292ffa2a2a0b63be44ca90bb1ac970cc23cf2}
  dat_208: {path: mitbih/208.dat, url: "${..._url_}/208.dat", sha256: 22873623623c44ee413a5b60cacb15d4af2723734836fb3ae45d9ff96bdb36e7}
  atr_208: {path: mitbih/208.atr, url: "${..._url_}/208.atr", sha256: 33878519ee34d00cb233fdb15b11c2b8da0b0aea2e643d31b07105cc3392edf4}
  hea_209: {path: mitbih/209.hea, url: "${..._url_}/209.hea", sha256: caf49bfce1210972355b3c0dd2f04bdab5280aa6c07e7afa9f8ebd3e2d2bfbc6}
  dat_209: {path: mitbih/209.dat, url: "${..._url_}/209.dat", sha256: e2516dd126ea85529d9a0e8442fef5d880a492d41f0692a76e648c8437f15c5f}
  atr_209: {path: mitbih/209.atr, url: "${..._url_}/209.atr", sha256: c0697b176e7caf49e34f93e28eaeeff7167e2de380a8698f6cb3fb3a5fcb1c84}
  hea_213: {path: mitbih/213.hea, url: "${..._url_}/213.hea", sha256: 4cc1f903145e422957660a8eea5046aba8b5402a994651e5342b4d8e78723dec}
  dat_213: {path: mitbih/213.dat, url: "${..._url_}/213.dat", sha256: 0cb13cd9299b0ab68f8f3064b2ab72f853d155abb277b68daef0a26cbc173b0d}
  atr_213: {path: mitbih/213.atr, url: "${..._url_}/213.atr", sha256: 44349e22176aad3f688ca9a62f283a993927a0b9ef6d97f473cde3b16cfabc9a}
  hea_223: {path: mitbih/223.hea, url: "${..._url_}/223.hea", sha256: 85bd13b12e47a7bbd6d0d128871625b92af860b87c323cbc13cc6da4bf70f0b4}
  dat_223: {path: mitbih/223.dat, url: "${..._url_}/223.dat", sha256: 1d42aa9e13f7349287ae5f0f00b40078c01aadd39e2cad1001ab42d3b7484594}
  atr_223: {path: mitbih/223.atr, url: "${..._url_}/223.atr", sha256: beaa5cb3eb5fb64a5f9e1dfcac9297f9564b379c9c354cbf8f9f927d9b81ccf1}
  hea_232: {path: mitbih/232.hea, url: "${..._url_}/232.hea", sha256: 5936795607d9523f1a32b7c00623a8a4a379e1f210ebb420bf0659227e71cebe}
  dat_232: {path: mitbih/232.dat, url: "${..._url_}/232.dat", sha256: 3d74a21f848766c9607bc5eead7e4b2655f09586adb5561f02fd8fcb0e9da6d0}
  atr_232: {path: mitbih/232.atr, url: "${..._url_}/232.atr", sha256: be0e236cb883c669128da01beae0ec0efc39fdfaa5c1e878a3cef5443db8c934}
