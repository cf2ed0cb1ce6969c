defaults:
  - /source/table@_here_
  - _self_

_target_: stgan_bench.sources.checkins.own.read
_about_: Your own check-ins, or the Foursquare or Gowalla dump as it is
_tasks_: [recommendation, linking, activities]
_models_: {recommendation: aoserec, linking: adatttul, activities: iohmm_lstm}
columns: []  # user, time and place; then the category, and the latitude and longitude, where the file has them
timezone: null  # whose clock gives the hours of the day, such as Europe/Paris
