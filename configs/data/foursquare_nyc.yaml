_target_: stgan_bench.sources.checkins.built_in.foursquare
_about_: Weeks of check-ins by 193 people in New York (Yang et al., 2015; Petry et al., 2020)
_tasks_: [recommendation, linking, activities]
_models_: {recommendation: aoserec, linking: adatttul, activities: iohmm_lstm}
_url_: https://raw.githubusercontent.com/bigdata-ufsc/petry-2020-marc/27a844a0490525d582581d3c5885c51fb60f56e0/data/foursquare_nyc
files:
  train: {path: foursquare_nyc/specific_train.csv, url: "${..._url_}/specific_train.csv", sha256: 1290772c16a20a49fb3ec8d79b7ea203149ef1e4db26928738c1e2add1ff7208}
  test: {path: foursquare_nyc/specific_test.csv, url: "${..._url_}/specific_test.csv", sha256: 59952cea2d3cc5f5f6d6045ffc015cfc64b1a7333d8f6a21a083bfe8efddec52}
